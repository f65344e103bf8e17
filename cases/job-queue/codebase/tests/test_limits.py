import pytest

from jobqueue import JobQueue
from jobqueue.testing import run


def test_a_group_keeps_to_its_limit(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, limits={"crm": 2}) as queue:
            for _ in range(3):
                await queue.submit("sleep", 10, group="crm")
            await queue.drain()
        assert starts == [(1, 0), (2, 0), (3, 10)]

    run(scenario())


def test_a_full_group_holds_up_no_other(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, workers=2, limits={"crm": 1}) as queue:
            await queue.submit("sleep", 10, group="crm")
            await queue.submit("sleep", 10, group="crm", priority=9)
            await queue.submit("sleep", 1, group="mail")
            await queue.drain()
        assert starts == [(1, 0), (3, 0), (2, 10)]

    run(scenario())


def test_a_job_waiting_for_a_retry_leaves_room(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, limits={"crm": 1}) as queue:
            await queue.submit("flaky", 1, group="crm")
            await queue.submit("sleep", group="crm")
            await queue.drain()
        assert starts == [(1, 0), (2, 0), (1, 1)]

    run(scenario())


def test_an_expired_job_leaves_room(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, limits={"crm": 1}) as queue:
            await queue.submit("sleep", 10, group="crm")
            await queue.submit("sleep", group="crm", ttl=5)
            await queue.submit("sleep", group="crm")
            await queue.drain()
        assert starts == [(1, 0), (3, 10)]

    run(scenario())


def test_a_timeout_leaves_room(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, limits={"crm": 1}) as queue:
            await queue.submit("timed", 60, group="crm")
            await queue.submit("sleep", group="crm")
            await queue.drain()
        assert starts[:2] == [(1, 0), (2, 10)]

    run(scenario())


def test_a_limit_of_zero_is_refused(tasks):
    with pytest.raises(ValueError, match="crm"):
        JobQueue(tasks, limits={"crm": 0})
