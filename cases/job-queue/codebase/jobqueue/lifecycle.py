"""Decides what becomes of a job: another attempt, or one of its ends."""

from .backlog import Backlog
from .events import Events
from .job import Attempt, Job, Outcome, State
from .journal import Journal
from .keys import Keys
from .retry import RetryPolicy


class Lifecycle:
    """Each change is made in memory in one step, and only then written."""

    def __init__(self, backlog: Backlog, keys: Keys, journal: Journal, events: Events) -> None:
        self._backlog = backlog
        self._keys = keys
        self._journal = journal
        self._events = events

    async def settle(self, job: Job, attempt: Attempt, policy: RetryPolicy) -> None:
        """Act on an attempt that has just ended."""
        job.attempts.append(attempt)
        match attempt.outcome:
            case Outcome.SUCCEEDED:
                await self._finish(job, State.SUCCEEDED)
            case Outcome.CANCELLED | Outcome.INTERRUPTED:
                await self.withdraw(job, attempt.outcome)
            case Outcome.FAILED | Outcome.TIMED_OUT:
                await self._fail(job, attempt, policy)

    async def withdraw(self, job: Job, why: Outcome) -> None:
        """Take a job off its worker, for good or until the next start."""
        if why is Outcome.CANCELLED:
            await self.cancel(job)
        else:
            await self._requeue(job, "interrupted")

    async def cancel(self, job: Job) -> None:
        await self._finish(job, State.CANCELLED)

    async def expire(self, job: Job) -> None:
        await self._finish(job, State.DEAD, "expired")

    async def _fail(self, job: Job, attempt: Attempt, policy: RetryPolicy) -> None:
        job.failures += 1
        if attempt.permanent:
            await self._finish(job, State.DEAD, "permanent")
        elif policy.is_exhausted(job.failures):
            await self._finish(job, State.DEAD, "exhausted")
        else:
            job.due_at = attempt.ended_at + policy.backoff(job.failures)
            await self._requeue(job, "retrying")

    async def _requeue(self, job: Job, event: str) -> None:
        self._backlog.add(job)
        self._events.emit(event, job)
        await self._journal.update(job)

    async def _finish(self, job: Job, state: State, reason: str | None = None) -> None:
        self._backlog.discard(job)
        self._keys.release(job)
        job.state = state
        job.reason = reason
        self._events.emit(state.value, job)
        await self._journal.update(job)
