import asyncio

from jobqueue import JobQueue, State
from jobqueue.testing import now, run


def test_no_more_jobs_run_than_there_are_workers(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, workers=2) as queue:
            for _ in range(3):
                await queue.submit("sleep", 10)
            await queue.drain()
        assert starts == [(1, 0), (2, 0), (3, 10)]

    run(scenario())


def test_priority_comes_before_age(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, workers=1) as queue:
            queue.pause()
            for priority, group in [(0, "a"), (5, "b"), (-1, None), (5, "a")]:
                await queue.submit("sleep", priority=priority, group=group)
            queue.resume()
            await queue.drain()
        assert [job_id for job_id, _ in starts] == [2, 4, 1, 3]

    run(scenario())


def test_delayed_jobs_start_when_due(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            late = await queue.submit("sleep", delay=30, priority=9)
            await queue.submit("sleep", delay=10)
            assert late.state is State.SCHEDULED
            await queue.drain()
        assert starts == [(2, 10), (1, 30)]

    run(scenario())


def test_a_paused_queue_starts_nothing(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            queue.pause()
            await queue.submit("sleep", delay=5)
            await asyncio.sleep(20)
            queue.resume()
            await queue.drain()
        assert starts == [(1, 20)]

    run(scenario())


def test_a_job_whose_turn_comes_too_late_is_not_run(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, workers=1) as queue:
            await queue.submit("sleep", 10)
            stale = await queue.submit("sleep", ttl=9)
            await queue.submit("sleep", ttl=10)
            await queue.drain()
        assert starts == [(1, 0), (3, 10)]
        assert (stale.state, stale.reason) == (State.DEAD, "expired")

    run(scenario())


def test_draining_an_empty_queue_takes_no_time(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            await queue.drain()
        assert now() == 0

    run(scenario())
