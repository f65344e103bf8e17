import asyncio
import random

from jobqueue import JobQueue, MemoryStore, Registry, RetryPolicy, State, Stats
from jobqueue.testing import now, run


def make_tasks(starts):
    tasks = Registry()

    @tasks.task("send", retry=RetryPolicy(base=100))
    async def send(context):
        starts.append((context.job_id, now()))
        if context.payload == "fail":
            raise OSError("no route")

    return tasks


def test_a_cancelled_delayed_job_never_runs():
    async def scenario():
        starts = []
        async with JobQueue(make_tasks(starts)) as queue:
            job = await queue.submit("send", delay=90)
            assert await queue.cancel(job.id)
            await asyncio.sleep(500)
        assert starts == []
        assert job.state is State.CANCELLED

    run(scenario())


def test_a_job_cancelled_between_retries_is_not_retried():
    async def scenario():
        starts = []
        async with JobQueue(make_tasks(starts)) as queue:
            job = await queue.submit("send", "fail")
            await asyncio.sleep(10)
            assert await queue.cancel(job.id)
            await asyncio.sleep(1000)
        assert starts == [(job.id, 0)]
        assert job.state is State.CANCELLED

    run(scenario())


def test_a_cancelled_job_is_not_counted_as_waiting():
    async def scenario():
        async with JobQueue(make_tasks([])) as queue:
            await queue.submit("send", delay=10)
            job = await queue.submit("send", delay=20)
            await queue.cancel(job.id)
            assert queue.stats() == Stats(waiting=1, running=0, succeeded=0, cancelled=1, dead=0)

    run(scenario())


def test_drain_does_not_wait_for_a_cancelled_job():
    async def scenario():
        async with JobQueue(make_tasks([])) as queue:
            await queue.submit("send", delay=10)
            job = await queue.submit("send", delay=5000)
            await queue.cancel(job.id)
            await queue.drain()
            assert now() == 10

    run(scenario())


def test_cancelling_the_last_job_ends_a_drain_that_is_under_way():
    async def scenario():
        async with JobQueue(make_tasks([])) as queue:
            job = await queue.submit("send", delay=5000)
            draining = asyncio.create_task(queue.drain())
            await asyncio.sleep(7)
            await queue.cancel(job.id)
            await draining
            assert now() == 7

    run(scenario())


def test_a_job_that_became_due_while_paused_can_be_cancelled():
    async def scenario():
        starts = []
        async with JobQueue(make_tasks(starts)) as queue:
            queue.pause()
            job = await queue.submit("send", delay=5, group="mail")
            await asyncio.sleep(10)
            await queue.cancel(job.id)
            assert queue.stats().waiting == 0
            queue.resume()
            await queue.drain()
        assert starts == []

    run(scenario())


def test_a_job_can_be_cancelled_whatever_the_clock_reads_by_then():
    async def scenario(delay, jump):
        starts, ahead = [], 0
        async with JobQueue(make_tasks(starts), clock=lambda: now() + ahead) as queue:
            queue.pause()
            job = await queue.submit("send", delay=delay)
            ahead = jump
            assert await queue.cancel(job.id)
            assert queue.stats().waiting == 0, (delay, jump)
            queue.resume()
            await asyncio.sleep(500)
        assert (starts, job.state) == ([], State.CANCELLED), (delay, jump)

    for delay in (0, 90):
        for jump in (-1, 89, 90, 91):
            run(scenario(delay, jump))


def test_a_job_from_before_a_restart_can_be_cancelled():
    async def scenario(downtime):
        starts, store = [], MemoryStore()
        async with JobQueue(make_tasks(starts), store=store) as queue:
            job = await queue.submit("send", delay=90)
        await asyncio.sleep(downtime)
        queue = JobQueue(make_tasks(starts), store=store)
        queue.pause()
        async with queue:
            assert await queue.cancel(job.id)
            assert queue.stats().waiting == 0, downtime
            queue.resume()
            await asyncio.sleep(500)
        assert starts == [], downtime

    for downtime in (10, 90, 200):
        run(scenario(downtime))


def test_a_cancellation_survives_a_restart():
    async def scenario():
        starts, store = [], MemoryStore(latency=1)
        async with JobQueue(make_tasks(starts), store=store) as queue:
            job = await queue.submit("send", delay=90)
            await queue.cancel(job.id)
        async with JobQueue(make_tasks(starts), store=store) as queue:
            await queue.drain()
        assert starts == []
        assert queue.get(job.id).state is State.CANCELLED

    run(scenario())


def test_exactly_the_jobs_left_uncancelled_run_and_on_time():
    async def scenario(seed):
        rng, starts, expected = random.Random(seed), [], {}
        async with JobQueue(make_tasks(starts)) as queue:
            queue.pause()
            for _ in range(15):
                if expected and rng.random() < 0.4:
                    job_id = rng.choice(sorted(expected))
                    assert await queue.cancel(job_id)
                    del expected[job_id]
                else:
                    delay = rng.choice([0, rng.randint(1, 50)])
                    group = rng.choice([None, "mail"])
                    job = await queue.submit("send", delay=delay, group=group)
                    expected[job.id] = delay
                assert queue.stats().waiting == len(expected), f"seed {seed}"
            queue.resume()
            await queue.drain()
        assert sorted(starts) == sorted(expected.items()), f"seed {seed}"
        assert now() == max(expected.values(), default=0), f"seed {seed}"

    for seed in range(10):
        run(scenario(seed))
