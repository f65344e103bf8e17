import asyncio

import pytest

from jobqueue import DuplicateKey, JobQueue, MemoryStore, State
from jobqueue.testing import run


def test_a_duplicate_gets_the_first_job(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            first = await queue.submit("sleep", 5, key="order-1")
            assert await queue.submit("sleep", 9, key="order-1") is first
            await queue.drain()
        assert starts == [(first.id, 0)]

    run(scenario())


def test_submissions_at_the_same_moment_share_a_job(tasks):
    async def scenario():
        async with JobQueue(tasks, store=MemoryStore(latency=1)) as queue:
            first, second = await asyncio.gather(
                queue.submit("sleep", 5, key="order-1"), queue.submit("sleep", 5, key="order-1")
            )
        assert first is second

    run(scenario())


def test_different_keys_are_different_jobs(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            jobs = [await queue.submit("sleep", key=key) for key in ("a", "b", None, None)]
        assert len({job.id for job in jobs}) == 4

    run(scenario())


def test_the_key_is_held_between_retries(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            first = await queue.submit("flaky", 2, key="order-1")
            await asyncio.sleep(2)
            assert await queue.submit("sleep", key="order-1") is first

    run(scenario())


@pytest.mark.parametrize("task", ["sleep", "refuse"])
def test_the_key_is_free_when_its_job_finishes(tasks, task):
    async def scenario():
        async with JobQueue(tasks) as queue:
            first = await queue.submit(task, key="order-1")
            await queue.drain()
            assert await queue.submit(task, key="order-1") is not first

    run(scenario())


def test_a_replay_cannot_take_a_held_key(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            dead = await queue.submit("refuse", key="order-1")
            await queue.drain()
            await queue.submit("sleep", 5, key="order-1")
            with pytest.raises(DuplicateKey):
                await queue.replay(dead.id)
        assert dead.state is State.DEAD

    run(scenario())
