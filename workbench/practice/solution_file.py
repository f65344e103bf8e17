"""The text of a solution file: how it begins, and how it is read."""

from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files import read_plain
from workbench.judge import limits
from workbench.library.case import Case
from workbench.text import decode, visible, wrap


def header(case: Case) -> str:
    """The contract as a comment.

    Python obeys `coding:` on the first two lines, and editors obey modelines on the first five,
    so those hold nothing from the case but its id.
    """
    ours = [
        f"{case.id}",
        "",
        "Repair `solve` so that it keeps this contract.",
        "Every save is checked.",
        "",
    ]
    theirs = wrap(visible(f"{case.title}\n\n{case.flowing(case.contract)}"), 76)
    return "".join(f"# {line}".rstrip() + "\n" for line in (*ours, *theirs)) + "\n"


def fresh(case: Case, program: str) -> bytes:
    return (header(case) + program).encode()


def read_source(path: Path, *, whole: bool = False, pipe: bool = False) -> bytes | None:
    """None if there is no such file. Of one over the limit, only enough to show that it is."""
    try:
        return read_plain(path, -1 if whole else limits.SOLUTION_BYTES + 1, pipe=pipe)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from error


def for_display(source: bytes) -> str:
    """The text with the line numbers that Python gives it, whatever the bytes are."""
    return decode(source, "replace")


def without_header(text: str) -> tuple[int, str]:
    """How many comment lines the text begins with, and the rest."""
    lines = text.split("\n")
    skip = next((i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    return skip, "\n".join(lines[skip:])
