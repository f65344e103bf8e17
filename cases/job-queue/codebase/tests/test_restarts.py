import asyncio

import pytest

from jobqueue import JobQueue, MemoryStore, Outcome, State
from jobqueue.testing import now, run


class FullStore(MemoryStore):
    full = False

    async def put(self, job_id, record):
        if self.full:
            raise OSError("disk full")
        await super().put(job_id, record)


def test_a_job_that_cannot_be_stored_is_not_queued(tasks, starts):
    async def scenario():
        store = FullStore()
        store.full = True
        async with JobQueue(tasks, store=store) as queue:
            with pytest.raises(OSError):
                await queue.submit("sleep")
            await queue.drain()
        assert starts == []

    run(scenario())


def test_a_later_failed_write_is_only_logged(tasks, caplog):
    async def scenario():
        store = FullStore()
        async with JobQueue(tasks, store=store) as queue:
            job = await queue.submit("sleep", 5)
            await asyncio.sleep(1)
            store.full = True
            await queue.drain()
        assert job.state is State.SUCCEEDED
        assert "disk full" in caplog.text

    run(scenario())


def test_stop_interrupts_what_outlasts_the_grace(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            quick = await queue.submit("sleep", 3)
            slow = await queue.submit("sleep", 60)
            await queue.stop(grace=5)
        assert (quick.state, slow.state, now()) == (State.SUCCEEDED, State.READY, 5)
        assert [a.outcome for a in slow.attempts] == [Outcome.INTERRUPTED]

    run(scenario())


def test_an_interrupted_job_runs_again(tasks, starts):
    async def scenario():
        store = MemoryStore()
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("sleep", 60)
            await asyncio.sleep(5)
        async with JobQueue(tasks, store=store) as queue:
            await queue.drain()
        assert starts == [(1, 0), (1, 5)]
        assert queue.get(1).state is State.SUCCEEDED

    run(scenario())


def test_an_interruption_is_not_a_failure(tasks):
    async def scenario():
        store = MemoryStore()
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("timed", 60)
            await asyncio.sleep(5)
        async with JobQueue(tasks, store=store) as queue:
            await queue.drain()
        assert [a.outcome for a in queue.get(1).attempts].count(Outcome.TIMED_OUT) == 3

    run(scenario())


def test_backoff_carries_on_after_a_restart(tasks, starts):
    async def scenario():
        store = MemoryStore()
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("flaky", 9)
            await asyncio.sleep(0.5)
        async with JobQueue(tasks, store=store) as queue:
            await queue.drain()
        assert starts == [(1, 0), (1, 1), (1, 3)]

    run(scenario())


def test_a_waiting_job_keeps_its_options(tasks, starts):
    async def scenario():
        store = MemoryStore(latency=1)
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("sleep", 2, delay=50, priority=7, group="crm", key="order-1")
        async with JobQueue(tasks, store=store) as queue:
            job = await queue.submit("sleep", key="order-1")
            await queue.drain()
        assert (job.id, job.payload, job.priority, job.group) == (1, 2, 7, "crm")
        assert starts == [(1, 51)]

    run(scenario())


def test_finished_jobs_stay_finished(tasks, starts):
    async def scenario():
        store = MemoryStore()
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("sleep")
            dead = await queue.submit("refuse")
            await queue.drain()
        async with JobQueue(tasks, store=store) as queue:
            await queue.submit("sleep")
            await queue.drain()
        assert [job_id for job_id, _ in starts] == [1, 2, 3]
        assert [job.attempts for job in queue.dead_letters()] == [dead.attempts]

    run(scenario())
