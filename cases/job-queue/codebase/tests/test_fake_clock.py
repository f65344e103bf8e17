import asyncio

import pytest

from jobqueue import JobQueue
from jobqueue.testing import Deadlock, now, run


def test_sleeping_moves_the_clock():
    async def scenario():
        await asyncio.gather(asyncio.sleep(7200), asyncio.sleep(60))
        assert now() == 7200

    run(scenario())


def test_a_deadlock_raises_and_names_the_waiting_task():
    async def forgotten():
        await asyncio.Event().wait()

    with pytest.raises(Deadlock, match="forgotten > wait"):
        run(forgotten())


def test_endless_polling_raises():
    async def poll():
        while True:
            await asyncio.sleep(1)

    with pytest.raises(Deadlock, match="20 turns"):
        run(poll(), max_turns=20)


def test_draining_a_paused_queue_is_a_deadlock(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            queue.pause()
            await queue.submit("sleep")
            await queue.drain()

    with pytest.raises(Deadlock, match="drain"):
        run(scenario())
