"""The filters that every environment starts with."""

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any

from stencil.access import follow
from stencil.markup import Markup, escape, like, splice
from stencil.values import Undefined, defined, to_text

Filters = Mapping[str, Callable[..., Any]]


def default(value: object, fallback: object = "") -> object:
    return fallback if isinstance(value, Undefined) else value


def safe(value: object) -> Markup:
    return Markup(to_text(value))


def trim(value: object) -> str:
    text = to_text(value)
    return like(text, text.strip())


def indent(value: object, width: int = 2) -> str:
    text = to_text(value)
    return like(text, text.replace("\n", "\n" + " " * width))


def replace(value: object, old: object, new: object) -> str:
    text = to_text(value)
    return splice([like(text, piece) for piece in text.split(to_text(old))], new)


def upper(value: object) -> str:
    return to_text(value).upper()


def fixed(value: float, places: int = 2) -> str:
    return f"{defined(value):,.{places}f}"


def length(value: Sized) -> int:
    return len(defined(value))


def pluck(items: Iterable[object], path: str) -> list[Any]:
    return [follow(entry, path) for entry in items]


def where(items: Iterable[object], path: str) -> list[Any]:
    return [entry for entry in items if follow(entry, path)]


def sort(items: Iterable[Any], path: str | None = None) -> list[Any]:
    return sorted(items, key=lambda entry: defined(follow(entry, path) if path else entry))


def total(items: Iterable[Any]) -> Any:
    return sum(defined(entry) for entry in items)


BUILT_IN: Filters = {
    "default": default,
    "escape": escape,
    "fixed": fixed,
    "indent": indent,
    "join": splice,
    "length": length,
    "pluck": pluck,
    "replace": replace,
    "safe": safe,
    "sort": sort,
    "sum": total,
    "trim": trim,
    "upper": upper,
    "where": where,
}
