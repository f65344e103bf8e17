"""Puts an exception into plain words, with a traceback of the user's own lines."""

import linecache
import os
import traceback
from collections.abc import Iterator, Mapping
from itertools import islice

from workbench.model import limits
from workbench.model.report import Failure
from workbench.model.snapshot import ITSELF, Location
from workbench.sandbox.child.clock import Timeout
from workbench.sandbox.child.streams import NO_DEBUGGER, Breakpoint
from workbench.sandbox.child.values import cut, show

_FRAMES = 12
_MESSAGE_CHARS = 2_000


def describe(error: BaseException, files: Mapping[str, str], limit: float | None) -> Failure:
    """`files` has the name in its snapshot of each file whose lines are to be shown."""
    places = [
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in files
    ]
    if isinstance(error, MemoryError):  # let go of whatever filled the memory
        traceback.clear_frames(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename and error.filename in files and not places:
        quoted = (error.text or "").strip()[:200]
        at = Location(files[error.filename], error.lineno) if error.lineno else None
        where = f"line {error.lineno}\n  {quoted}" if quoted else ""
        return Failure(f"{type(error).__name__}: {error.msg}", at, where)
    advice = "".join(_one_file(error, path) for path, name in files.items() if name == ITSELF)
    return Failure(
        cut(_message(error, limit), _MESSAGE_CHARS) + advice,
        Location(files[places[-1][0]], places[-1][1]) if places else None,
        _format(places),
    )


def _message(error: BaseException, limit: float | None) -> str:
    name = type(error).__name__
    if isinstance(error, Timeout):
        return f"took longer than {limit:g} s"
    if isinstance(error, Breakpoint) or name == "BdbQuit":
        return NO_DEBUGGER
    if isinstance(error, SystemExit):
        return f"SystemExit: the code called exit({show(error.code, 80)}) instead of returning"
    if isinstance(error, MemoryError):
        return f"MemoryError: a solution may use {limits.MEMORY_BYTES // 2**30} GiB"
    try:
        text = str(error)
    except BaseException:
        text = "(its message cannot be shown)"
    if isinstance(error, BaseExceptionGroup):
        members = (_message(member, limit) for member in islice(_members(error), _FRAMES))
        text += f": {'; '.join(members)}"
    return f"{name}: {text}" if text else name


def _members(group: BaseExceptionGroup[BaseException]) -> Iterator[BaseException]:
    pending: list[BaseException] = [group]
    while pending:
        if isinstance(member := pending.pop(), BaseExceptionGroup):
            pending += reversed(member.exceptions)
        else:
            yield member


def _one_file(error: BaseException, filename: str) -> str:
    """Advice for an import of a module that lies beside the solution."""
    if not isinstance(error, ImportError):
        return ""
    beside = os.path.join(os.path.dirname(filename), (error.name or "?").partition(".")[0])
    found = type(error) is ModuleNotFoundError and any(
        map(os.path.exists, (beside, f"{beside}.py"))
    )
    advice = ". This kind of case is one file: move that code into your solution"
    return advice if found or "relative import" in str(error.msg) else ""


def _format(places: list[tuple[str, int, str]]) -> str:
    entries = [
        f"line {line}, in {function}\n  {linecache.getline(path, line).strip()[:200]}"
        for path, line, function in (places if len(places) <= _FRAMES else places[:3] + places[-3:])
    ]
    if len(places) > _FRAMES:
        entries.insert(3, f"... {len(places) - 6:,} more calls ...")
    return "\n".join(entries)
