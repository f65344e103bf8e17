"""The commands, with their plain and JSON output."""

import sys
from types import TracebackType


def _report(kind: type[BaseException], error: BaseException, at: TracebackType | None) -> None:
    if not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, at)


# Here, because most of a command's time passes in imports, before `main` could catch a Ctrl-C.
sys.excepthook = _report
