"""The ways into the queue: submission, replay and recovery from the store."""

from contextlib import AbstractAsyncContextManager, nullcontext

from .backlog import Backlog
from .errors import DuplicateKey, NotDead
from .events import Events
from .job import Clock, Job, State
from .journal import Journal
from .keys import Keys
from .locks import NamedLocks


class Intake:
    def __init__(
        self, backlog: Backlog, keys: Keys, journal: Journal, events: Events, clock: Clock
    ) -> None:
        self._backlog = backlog
        self._keys = keys
        self._journal = journal
        self._events = events
        self._clock = clock
        self._turns = NamedLocks()
        self.jobs: dict[int, Job] = {}

    async def admit(self, job: Job) -> Job:
        """Store and queue a new job, or return the one that holds its key."""
        async with self._turn(job.key):
            if holder := self._keys.holder(job.key):
                return holder
            await self._journal.create(job)
            self._enter(job, "submitted")
        return job

    async def replay(self, job: Job) -> None:
        async with self._turn(job.key):
            if job.state is not State.DEAD:
                raise NotDead(f"job {job.id} is {job.state}")
            if holder := self._keys.holder(job.key):
                raise DuplicateKey(f"job {holder.id} holds the key {job.key!r}")
            job.revive(self._clock())
            self._enter(job, "replayed")
        await self._journal.update(job)

    def recover(self, job: Job) -> None:
        """Take back a job that an earlier queue stored."""
        self.jobs[job.id] = job
        if not job.state.finished:
            self._keys.claim(job)
            self._backlog.add(job)

    def _turn(self, key: str | None) -> AbstractAsyncContextManager[None]:
        """Nothing else may enter under a key between the check of it and the claim."""
        return nullcontext() if key is None else self._turns.hold(key)

    def _enter(self, job: Job, event: str) -> None:
        self.jobs[job.id] = job
        self._keys.claim(job)
        self._backlog.add(job)
        self._events.emit(event, job)
