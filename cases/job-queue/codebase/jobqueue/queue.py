"""The queue as its users see it."""

import asyncio
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .backlog import Backlog
from .dispatcher import Dispatcher
from .errors import QueueClosed, QueueError, UnknownJob
from .events import Events, Listener
from .intake import Intake
from .job import Clock, Job, State
from .journal import Journal
from .keys import Keys
from .lifecycle import Lifecycle
from .limits import Limits
from .registry import Registry
from .store import MemoryStore, Store
from .worker import Worker


@dataclass(frozen=True)
class Stats:
    waiting: int
    running: int
    succeeded: int
    cancelled: int
    dead: int


def _loop_time() -> float:
    return asyncio.get_running_loop().time()


class JobQueue:
    def __init__(
        self,
        tasks: Registry,
        *,
        workers: int = 4,
        limits: Mapping[str, int] | None = None,
        store: Store | None = None,
        clock: Clock | None = None,
    ) -> None:
        if workers < 1:
            raise ValueError("workers must be at least 1")
        self._tasks = tasks
        self._clock = clock = clock or _loop_time
        self._started = False
        self._last_id = 0

        keys = Keys()
        slots = Limits(limits or {})
        self._events = Events(clock)
        self._backlog = Backlog(clock)
        self._journal = Journal(MemoryStore() if store is None else store)
        self._intake = Intake(self._backlog, keys, self._journal, self._events, clock)
        self._lifecycle = Lifecycle(self._backlog, keys, self._journal, self._events)
        worker = Worker(tasks, self._lifecycle, self._journal, self._events, clock)
        self._dispatcher = Dispatcher(self._backlog, slots, worker, workers, clock)

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """Recover what the store holds, and begin to run jobs."""
        if self._started:
            raise QueueError("a queue can be started only once")
        self._started = True
        for job in await self._journal.load():
            if not job.state.finished:
                self._tasks.lookup(job.task)
            self._intake.recover(job)
            self._last_id = job.id
        self._dispatcher.open = True
        self._dispatcher.dispatch()

    async def stop(self, grace: float = 0) -> None:
        """Give running jobs `grace` seconds, then interrupt them."""
        if grace < 0:
            raise ValueError("grace must not be negative")
        await self._dispatcher.close(grace)

    async def submit(
        self,
        task: str,
        payload: Any = None,
        *,
        priority: int = 0,
        delay: float = 0,
        ttl: float | None = None,
        group: str | None = None,
        key: str | None = None,
    ) -> Job:
        self._require_open()
        self._tasks.lookup(task)
        if delay < 0 or (ttl is not None and ttl < 0):
            raise ValueError("delay and ttl must not be negative")
        now = self._clock()
        self._last_id += 1
        job = Job(
            id=self._last_id,
            task=task,
            # Through JSON, so that a handler sees the same payload before and after a restart.
            payload=json.loads(json.dumps(payload)),
            due_at=now + delay,
            priority=priority,
            expires_at=None if ttl is None else now + ttl,
            group=group,
            key=key,
        )
        return await self._intake.admit(job)

    async def cancel(self, job_id: int) -> bool:
        self._require_open()
        job = self.get(job_id)
        if job.state.finished:
            return False
        if job.state is State.RUNNING:
            await self._dispatcher.cancel(job)
        else:
            await self._lifecycle.cancel(job)
        return True

    async def replay(self, job_id: int) -> None:
        self._require_open()
        job = self.get(job_id)
        self._tasks.lookup(job.task)
        await self._intake.replay(job)

    async def drain(self) -> None:
        await self._dispatcher.wait_until_idle()

    def pause(self) -> None:
        self._dispatcher.paused = True

    def resume(self) -> None:
        self._dispatcher.paused = False
        self._dispatcher.dispatch()

    def subscribe(self, listener: Listener) -> None:
        self._events.subscribe(listener)

    def get(self, job_id: int) -> Job:
        try:
            return self._intake.jobs[job_id]
        except KeyError:
            raise UnknownJob(f"no job has the id {job_id}") from None

    def dead_letters(self) -> list[Job]:
        dead = (job for job in self._intake.jobs.values() if job.state is State.DEAD)
        return sorted(dead, key=lambda job: job.id)

    def stats(self) -> Stats:
        states = Counter(job.state for job in self._intake.jobs.values())
        return Stats(
            waiting=len(self._backlog),
            running=states[State.RUNNING],
            succeeded=states[State.SUCCEEDED],
            cancelled=states[State.CANCELLED],
            dead=states[State.DEAD],
        )

    def _require_open(self) -> None:
        if not self._dispatcher.open:
            raise QueueClosed("the queue is not running")
