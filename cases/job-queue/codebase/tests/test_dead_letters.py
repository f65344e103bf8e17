import pytest

from jobqueue import JobQueue, NotDead, State
from jobqueue.testing import run


def test_dead_letters_say_why(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            await queue.submit("flaky", 9)
            await queue.submit("sleep")
            await queue.submit("refuse")
            await queue.drain()
        letters = [(job.id, job.reason, len(job.attempts)) for job in queue.dead_letters()]
        assert letters == [(1, "exhausted", 3), (3, "permanent", 1)]

    run(scenario())


def test_a_replayed_job_gets_all_its_retries_again(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("flaky", 5)
            await queue.drain()
            await queue.replay(job.id)
            await queue.drain()
        assert [at for _, at in starts] == [0, 1, 3, 3, 4, 6]
        assert job.state is State.SUCCEEDED
        assert queue.dead_letters() == []

    run(scenario())


def test_a_replayed_job_has_no_ttl(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep", delay=5, ttl=1)
            await queue.drain()
            await queue.replay(job.id)
            await queue.drain()
        assert (job.state, job.reason) == (State.SUCCEEDED, None)

    run(scenario())


def test_only_a_dead_job_can_be_replayed(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep", delay=5)
            with pytest.raises(NotDead):
                await queue.replay(job.id)

    run(scenario())
