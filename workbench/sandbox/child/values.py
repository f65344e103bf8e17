"""Shows and examines values that may be huge, cyclic, deeply nested or badly behaved."""

import marshal
from collections.abc import Iterator, Mapping
from typing import Any

from workbench.model import limits

_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
}
_DEPTH = 200


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def show(value: object, limit: int = limits.TEXT_CHARS) -> str:
    """The value's `repr`, cut past `limit` without the rest ever being built."""
    try:
        if _fits(value, limit):
            return cut(repr(value), limit)
    except BaseException:
        pass  # the slow way finds the part that cannot be shown, and shows the rest
    pieces, size = [], 0
    try:
        for piece in _pieces(value, limit):
            pieces.append(piece)
            if (size := size + len(piece)) > limit:
                break
    except RuntimeError:  # a thread changed it meanwhile, or the stack is nearly full
        pieces.append("…")
    return cut("".join(pieces), limit)


def show_call(args: tuple[object, ...], kwargs: Mapping[str, object]) -> str:
    parts = list(map(show, args))
    if kwargs:
        parts += (f"{name}={show(value)}" for name, value in kwargs.items())
    return f"solve({cut(', '.join(parts), limits.TEXT_CHARS)})"


def equals_anything(value: Any) -> bool:
    """Whether some part of `value` would pass `==` whatever the right answer is."""
    try:
        marshal.dumps(value)
        return False  # built-in types only
    except ValueError:
        pending, seen = [value], set()
    while pending:
        part = pending.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        try:
            if part == object():
                return True
        except Exception:
            pass  # an `==` that is strict about types is the opposite of what we look for
        if isinstance(part, list | tuple | dict):
            pending += part.values() if isinstance(part, dict) else part
    return False


def _fits(value: Any, budget: int) -> bool:
    pending = [value]
    for part in pending:
        kind = type(part)
        if kind in _BRACKETS or kind is str or kind is bytes:
            if (budget := budget - len(part)) < 0:
                return False
            if kind in _BRACKETS:
                pending += part
                pending += part.values() if kind is dict else ()
    return True


def _pieces(value: Any, limit: int) -> Iterator[str]:
    # A stack, since nested generators would pass every piece up through every level.
    stack: dict[int, Iterator[str | tuple[Any]]] = {0: iter([(value,)])}
    parts = stack[0]
    while stack:
        part = next(parts, None)
        if part is None:
            stack.popitem()
            parts = next(reversed(stack.values()), parts)
        elif isinstance(part, str):
            yield part
        elif type(item := part[0]) not in _BRACKETS or not item:
            yield _leaf(item, limit)
        elif id(item) in stack or len(stack) > _DEPTH:
            yield "...".join(_BRACKETS[type(item)])
        else:
            parts = stack[id(item)] = _parts(item)


def _parts(container: Any) -> Iterator[str | tuple[Any]]:
    """Its punctuation as text, and each item in a tuple."""
    kind = type(container)
    opening, closing = _BRACKETS[kind]
    for position, item in enumerate(container.items() if kind is dict else container):
        yield ", " if position else opening
        yield from ((item[0],), ": ", (item[1],)) if kind is dict else ((item,),)
    yield "," * (kind is tuple and len(container) == 1) + closing


def _leaf(value: Any, limit: int) -> str:
    try:
        return repr(value[: limit + 1] if type(value) in (str, bytes) else value)
    except BaseException as error:
        return f"<{type(value).__name__} whose repr raised {type(error).__name__}>"
