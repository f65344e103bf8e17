"""HTML escaping, and text that needs no more of it."""

import html
from collections.abc import Iterable

from stencil.values import to_text


class Markup(str):
    """Text that is already HTML."""

    __slots__ = ()

    def __str__(self) -> str:
        # The inherited method would copy it into a plain str, to be escaped again.
        return self


def escape(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup(html.escape(to_text(value)))


def like(original: str, changed: str) -> str:
    """`changed`, as markup if the text that it was made from is markup."""
    return Markup(changed) if isinstance(original, Markup) else changed


def splice(values: Iterable[object], separator: object = "") -> str:
    """Joins values as text. If any is markup, the others are escaped and the result is markup."""
    between = to_text(separator)
    texts = [to_text(value) for value in values]
    if any(isinstance(text, Markup) for text in [between, *texts]):
        return Markup(escape(between).join(escape(text) for text in texts))
    return between.join(texts)
