"""What template values mean: the undefined value, and how values read."""

from collections.abc import Iterator
from typing import NoReturn, TypeVar

from stencil.errors import UndefinedError

T = TypeVar("T")


class Undefined:
    """Stands for something that is not there. It can be passed on and tested, but not used."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def fail(self) -> NoReturn:
        raise UndefinedError(self.reason)

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        self.fail()

    def __iter__(self) -> Iterator[object]:
        self.fail()

    def __repr__(self) -> str:
        return f"Undefined({self.reason!r})"


def defined(value: T) -> T:
    if isinstance(value, Undefined):
        value.fail()
    return value


def to_text(value: object) -> str:
    """How a value reads on a page."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)
