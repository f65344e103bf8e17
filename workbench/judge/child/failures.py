"""Puts an exception into plain words, with a traceback of the user's own lines."""

import linecache
import os
import traceback
from collections.abc import Iterator
from itertools import islice
from typing import Any

from workbench.judge import limits
from workbench.judge.child.clock import Timeout
from workbench.judge.child.streams import NO_DEBUGGER, Breakpoint
from workbench.judge.child.values import cut, show

_FRAMES = 12
_MESSAGE_CHARS = 2_000


def describe(error: BaseException, filename: str, limit: float | None) -> dict[str, Any]:
    places = [
        (line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == filename
    ]
    if isinstance(error, MemoryError):  # let go of whatever filled the memory
        traceback.clear_frames(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename == filename and not places:
        quoted = (error.text or "").strip()[:200]
        return {
            "message": f"{type(error).__name__}: {error.msg}",
            "line": error.lineno or None,
            "traceback": f"line {error.lineno}\n  {quoted}" if quoted else "",
        }
    return {
        "message": cut(_message(error, limit), _MESSAGE_CHARS) + _one_file(error, filename),
        "line": places[-1][0] if places else None,
        "traceback": _format(places, filename),
    }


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


def _format(places: list[tuple[int, str]], filename: str) -> str:
    entries = [
        f"line {line}, in {function}\n  {linecache.getline(filename, line or 0).strip()[:200]}"
        for line, function in (places if len(places) <= _FRAMES else places[:3] + places[-3:])
    ]
    if len(places) > _FRAMES:
        entries.insert(3, f"... {len(places) - 6:,} more calls ...")
    return "\n".join(entries)
