"""Names of packages and features."""

import re
from collections.abc import Iterable

from hamper.errors import ParseError

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)*")


def canonical(text: str) -> str:
    """The one spelling of a name that the rest of hamper works with."""
    name = text.strip()
    if not _NAME.fullmatch(name):
        raise ParseError(f"not a name: {text!r}")
    return name.lower().replace("_", "-")


def name_set(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(canonical(text) for text in texts)


def with_features(name: str, features: Iterable[str]) -> str:
    """A name as it is shown: `http`, or `http[tls, zip]`."""
    listed = ", ".join(sorted(features))
    return f"{name}[{listed}]" if listed else name
