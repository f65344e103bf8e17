"""What a solution has in place of a terminal: bounded output, and no keyboard."""

import io
import sys
from typing import Any, NoReturn

from workbench.model import limits

NO_KEYBOARD = "input() has no keyboard to read during a check"
NO_DEBUGGER = (
    "breakpoint() cannot stop during a check. Press d on the bench, "
    "or run `fm-workbench debug`, to stop there"
)


class Breakpoint(BaseException):
    """Not an Exception, so that `except Exception` in a solution does not hide it."""


class Output(io.RawIOBase):
    """Keeps the start of what is printed to stdout and stderr, in the order of printing."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._cut = False
        self._text = io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)

    name = "<stdout>"

    def install(self) -> None:
        sys.stdout = sys.stderr = self._text
        sys.stdin = _NoKeyboard()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For `faulthandler` and the like. What is written there is not kept."""
        return 2

    def close(self) -> None:
        """Stay open: the next fixture prints here too."""

    def write(self, data: Any) -> int:
        room = limits.TEXT_CHARS - len(self._kept)
        self._kept += data[:room]
        self._cut |= len(data) > room
        return len(data)

    def take(self) -> str:
        """What was printed since the last call."""
        text = self._kept.decode(errors="replace") + ("\n[output cut]" if self._cut else "")
        self._kept.clear()
        self._cut = False
        return text


class _NoKeyboard(io.StringIO):
    def readline(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError(NO_KEYBOARD)


def refuse_breakpoint(*_: object, **__: object) -> NoReturn:
    raise Breakpoint
