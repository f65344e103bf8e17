"""Hands waiting jobs to workers."""

import asyncio

from .backlog import Backlog
from .execution import Turn
from .job import Clock, Job, Outcome, State
from .limits import Limits
from .worker import Worker


class Dispatcher:
    """It never polls: `dispatch` runs whenever something happens that could let a job start."""

    def __init__(
        self, backlog: Backlog, limits: Limits, worker: Worker, size: int, clock: Clock
    ) -> None:
        self._backlog = backlog
        self._limits = limits
        self._worker = worker
        self._size = size
        self._clock = clock
        self._turns: dict[asyncio.Task[None], Turn] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._idle = asyncio.Event()
        self.open = False
        self.paused = False
        backlog.on_change = self.dispatch

    def dispatch(self) -> None:
        if self.open:
            self._backlog.promote()
            self._fill_workers()
        self._set_timer()
        if self._turns or (self.open and self._backlog):
            self._idle.clear()
        else:
            self._idle.set()

    async def wait_until_idle(self) -> None:
        self.dispatch()
        while not self._idle.is_set():
            await self._idle.wait()

    async def cancel(self, job: Job) -> None:
        """End a running job's turn, and wait until it is over."""
        tasks = [task for task, turn in self._turns.items() if turn.job is job]
        for task in tasks:
            self._turns[task].halt(Outcome.CANCELLED)
        await asyncio.wait(tasks)

    async def close(self, grace: float) -> None:
        self.open = False
        self.dispatch()
        if self._turns and grace > 0:
            await asyncio.wait(list(self._turns), timeout=grace)
        for turn in self._turns.values():
            turn.halt(Outcome.INTERRUPTED)
        await self.wait_until_idle()

    def _fill_workers(self) -> None:
        while not self.paused and len(self._turns) < self._size:
            job = self._backlog.take(self._limits.has_room)
            if job is None:
                break
            self._limits.acquire(job.group)
            job.state = State.RUNNING
            turn = Turn(job)
            task = asyncio.create_task(self._worker.work(turn))
            self._turns[task] = turn
            task.add_done_callback(self._turn_ended)

    def _turn_ended(self, task: asyncio.Task[None]) -> None:
        turn = self._turns.pop(task)
        self._limits.release(turn.job.group)
        if task.cancelled():
            # Only an event loop that is shutting down cancels a worker.
            self.open = False
        self.dispatch()

    def _set_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        due_at = self._backlog.next_due()
        if self.open and due_at is not None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(due_at - self._clock(), self.dispatch)
