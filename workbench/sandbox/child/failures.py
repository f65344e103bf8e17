"""Puts an exception into plain words, with a traceback of the user's own lines."""

import linecache
import os
import traceback
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from workbench.model import limits
from workbench.model.report import Failure, Frame
from workbench.model.snapshot import ITSELF, Location
from workbench.sandbox.child.clock import Timeout
from workbench.sandbox.child.streams import NO_DEBUGGER, Breakpoint
from workbench.sandbox.child.values import cut, show

_FRAMES, _PROJECT_FRAMES, _CAUSES = 12, 40, 4
_MESSAGE_CHARS = 4_000


def describe(error: BaseException, files: Mapping[str, str], limit: float | None) -> Failure:
    """`files` has the name in its snapshot of each file whose lines are to be shown."""
    frames = _frames(error, files)
    if isinstance(error, MemoryError):  # let go of whatever filled the memory
        traceback.clear_frames(error.__traceback__)
    message = cut(_message(error, limit), _MESSAGE_CHARS)
    message += "".join(_one_file(error, path) for path, name in files.items() if name == ITSELF)
    if isinstance(error, SyntaxError) and (name := files.get(error.filename or "")) is not None:
        message = f"{type(error).__name__}: {error.msg}"
        if error.lineno:
            frames.append(Frame(Location(name, error.lineno), "", (error.text or "").strip()[:200]))
    at = frames[-1].at if frames else None
    if ITSELF not in files.values():
        for words, cause in islice(_causes(error), _CAUSES):
            for position, frame in enumerate(_frames(cause, files)):
                heading = f"{words} {cut(_message(cause, limit), 200)}"
                frames.append(frame if position else frame._replace(heading=heading))
    return failure_in(frames, message, at)


def failure_in(frames: Sequence[Frame], message: str, at: Location | None) -> Failure:
    entries: list[str] = []
    for frame in frames:
        where = ", in ".join(filter(None, (str(frame.at), frame.function)))
        entries += filter(None, (frame.heading, where, frame.code and f"  {frame.code}"))
    return Failure(message, at, "\n".join(entries), tuple(frames))


def _frames(error: BaseException, files: Mapping[str, str]) -> list[Frame]:
    calls = [(frame.f_code, line or 0) for frame, line in traceback.walk_tb(error.__traceback__)]
    calls = [(code, line) for code, line in calls if code.co_filename in files]
    most = _FRAMES if ITSELF in files.values() else _PROJECT_FRAMES
    frames = [
        Frame(
            Location(files[code.co_filename], line),
            code.co_name,
            linecache.getline(code.co_filename, line).strip()[:200],
        )
        for code, line in (calls if len(calls) <= most else calls[:3] + calls[-3:])
    ]
    if len(calls) > most:
        frames[3] = frames[3]._replace(heading=f"... {len(calls) - 6:,} more calls ...")
    return frames


def _causes(error: BaseException) -> Iterator[tuple[str, BaseException]]:
    while cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        yield "caused by" if error.__cause__ else "while handling", cause
        error = cause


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
