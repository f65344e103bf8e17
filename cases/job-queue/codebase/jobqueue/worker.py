"""What a worker does with a job that it has been given."""

from dataclasses import dataclass

from .events import Events
from .execution import Turn, execute
from .job import Clock
from .journal import Journal
from .lifecycle import Lifecycle
from .registry import Registry


@dataclass(frozen=True)
class Worker:
    tasks: Registry
    lifecycle: Lifecycle
    journal: Journal
    events: Events
    clock: Clock

    async def work(self, turn: Turn) -> None:
        job = turn.job
        if not turn.halted and job.has_expired(self.clock()):
            await self.lifecycle.expire(job)
            return

        await self.journal.update(job)
        if turn.halted:
            await self.lifecycle.withdraw(job, turn.halted)
            return

        spec = self.tasks.lookup(job.task)
        self.events.emit("started", job)
        attempt = await execute(turn, spec, self.clock)
        await self.lifecycle.settle(job, attempt, spec.retry)
