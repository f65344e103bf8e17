"""The commands, with their plain and JSON output."""

import sys
from types import TracebackType


def _report(kind: type[BaseException], error: BaseException, at: TracebackType | None) -> None:
    if not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, at)


# Here, because most of a command's time passes in imports, before `main` could catch a Ctrl-C.
sys.excepthook = _report

if sys.platform == "win32":  # before any import that only Unix has
    print(
        "fm-workbench: Native Windows is not supported. Run it inside WSL, "
        "which `wsl --install` sets up.",
        file=sys.stderr,
    )
    sys.exit(2)
