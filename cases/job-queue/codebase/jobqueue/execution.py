"""Calls a handler once, and ends the call if it runs out of time or is halted."""

import asyncio
import copy

from .errors import PermanentError
from .job import Attempt, Clock, Job, Outcome
from .registry import Context, TaskSpec


class Turn:
    """A job's stay on a worker, which can be cut short from outside."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.halted: Outcome | None = None
        self.signal: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def halt(self, why: Outcome) -> None:
        """Ask for the turn to end. A cancellation outranks an interruption."""
        if self.halted is not Outcome.CANCELLED:
            self.halted = why
        if not self.signal.done():
            self.signal.set_result(None)


async def execute(turn: Turn, spec: TaskSpec, clock: Clock) -> Attempt:
    """Make one attempt. The handler has ended, cleanup and all, when this returns."""
    job = turn.job
    context = Context(job.id, len(job.attempts) + 1, copy.deepcopy(job.payload))
    started_at = clock()
    call = asyncio.create_task(_call(spec, context))
    await asyncio.wait(
        [call, turn.signal], timeout=spec.timeout, return_when=asyncio.FIRST_COMPLETED
    )

    cut_short = None
    if not call.done():
        cut_short = turn.halted or Outcome.TIMED_OUT
        call.cancel()
        await asyncio.wait([call])
    error = asyncio.CancelledError() if call.cancelled() else call.exception()

    if turn.halted is Outcome.CANCELLED:
        return Attempt(started_at, clock(), Outcome.CANCELLED)
    if cut_short is not None:
        return Attempt(started_at, clock(), cut_short)
    if error is None:
        return Attempt(started_at, clock(), Outcome.SUCCEEDED)
    text = f"{type(error).__name__}: {error}"
    return Attempt(started_at, clock(), Outcome.FAILED, text, isinstance(error, PermanentError))


async def _call(spec: TaskSpec, context: Context) -> None:
    await spec.handler(context)
