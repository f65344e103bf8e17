"""The jobs that are waiting, for their time or for a worker."""

from collections.abc import Callable

from .heap import JobHeap, Rank
from .job import Clock, Job, State


def _by_time(job: Job) -> Rank:
    return (job.due_at, job.id)


def _by_priority(job: Job) -> Rank:
    return (-job.priority, job.id)


class Backlog:
    """Ready jobs are kept by group, so that a full group is passed over in one step."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._scheduled = JobHeap(_by_time)
        self._ready: dict[str | None, JobHeap] = {}
        self.on_change: Callable[[], None] = lambda: None

    def __len__(self) -> int:
        return len(self._scheduled) + sum(len(heap) for heap in self._ready.values())

    def add(self, job: Job) -> None:
        if job.due_at > self._clock():
            job.state = State.SCHEDULED
            self._scheduled.push(job)
        else:
            self._make_ready(job)
        self.on_change()

    def discard(self, job: Job) -> None:
        """Remove the job if it is waiting."""
        if job.state is State.SCHEDULED:
            self._scheduled.discard(job)
        else:
            self._discard_ready(job)
        self.on_change()

    def next_due(self) -> float | None:
        job = self._scheduled.first()
        return None if job is None else job.due_at

    def promote(self) -> None:
        """Make ready every job whose time has come."""
        now = self._clock()
        while (job := self._scheduled.first()) and job.due_at <= now:
            self._scheduled.discard(job)
            self._make_ready(job)

    def take(self, has_room: Callable[[str | None], bool]) -> Job | None:
        """Remove and return the most urgent ready job whose group has room."""
        heads = (heap.first() for group, heap in self._ready.items() if has_room(group))
        job = min(filter(None, heads), key=_by_priority, default=None)
        if job is not None:
            self._discard_ready(job)
        return job

    def _make_ready(self, job: Job) -> None:
        job.state = State.READY
        self._ready.setdefault(job.group, JobHeap(_by_priority)).push(job)

    def _discard_ready(self, job: Job) -> None:
        if heap := self._ready.get(job.group):
            heap.discard(job)
            if not heap:
                del self._ready[job.group]
