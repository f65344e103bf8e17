"""Runs one check again, to record it."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from functools import cached_property

from workbench.debugger.child.tracer import Recorded, Tracer
from workbench.debugger.recording import Recording
from workbench.debugger.tables import Chunk
from workbench.judge.harness import Harness, unloadable
from workbench.model.report import Outcome, Result, Target
from workbench.model.snapshot import Snapshot
from workbench.sandbox.protocol import Judged, Lost, NotLoaded

_SLOWER = 10
"""Being traced slows library code too, and that time cannot be told from the solution's own."""


@dataclass(frozen=True)
class Trace:
    solution: Snapshot
    chunks: tuple[Chunk, ...] = field(repr=False)
    finished: bool = True
    result: Result | None = None
    """None if the recording was cut first."""
    ends: bool = False
    """Unrecorded, the check was seen to come to an end."""

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.chunks)

    @property
    def truncated(self) -> bool:
        timed_out = self.result is not None and self.result.status is Outcome.TIMEOUT
        return timed_out or self.recording.cut is not None


def trace(harness: Harness, target: Target) -> Trace:
    return deque(growing_trace(harness, target), 1)[0]


def growing_trace(harness: Harness, target: Target) -> Generator[Trace, None, None]:
    """What has been recorded so far, again and again. Closing the iterator ends the run."""
    (job, spans, solution), chosen = harness.rerun(target, Tracer), target.result
    ends = chosen.status not in (Outcome.TIMEOUT, Outcome.SKIPPED)
    if job.timeout and ends:
        job = replace(job, timeout=job.timeout * _SLOWER)
    chunks, result = [], None
    with harness.sandbox.run(job) as events:
        for event in events:
            match event:
                case Recorded(chunk):
                    chunks.append(chunk)
                    yield Trace(solution, tuple(chunks), finished=False)
                case NotLoaded(error):
                    raise unloadable(error)
                case Judged() if event.result.spans[-1] in spans:
                    result = event.result
                    break
                case Lost():
                    result = event.result("", harness.timeout)
    if result:
        # The recorder has taken what was printed.
        kept = ("label", "role", "variant", "index", "arguments", "output")
        result = replace(result, **{key: getattr(chosen, key) for key in kept})
        if result.status is chosen.status is Outcome.FAILED and chosen.error:
            result = replace(result, error=chosen.error)  # with pytest's account of the assert
        if chosen.arguments and chosen.expected is None:
            status = result.status if result.error else Outcome.SKIPPED  # nothing to compare with
            result = replace(result, status=status, expected=None, difference=None)
    yield Trace(solution, tuple(chunks), result=result, ends=ends)
