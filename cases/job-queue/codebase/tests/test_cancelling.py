import asyncio

from jobqueue import JobQueue, Outcome, State
from jobqueue.testing import now, run


def test_a_job_waiting_for_a_worker_never_runs(tasks, starts):
    async def scenario():
        async with JobQueue(tasks, workers=1) as queue:
            await queue.submit("sleep", 10)
            job = await queue.submit("sleep")
            assert await queue.cancel(job.id)
            await queue.drain()
        assert starts == [(1, 0)]
        assert job.state is State.CANCELLED

    run(scenario())


def test_a_cancelled_reminder_is_not_sent(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep", delay=3600)
            assert await queue.cancel(job.id)
            await asyncio.sleep(7200)
        assert starts == []
        assert job.state is State.CANCELLED

    run(scenario())


def test_drain_does_not_wait_for_a_cancelled_retry(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("flaky", 1)
            await asyncio.sleep(0.5)
            await queue.cancel(job.id)
            await queue.drain()
        assert now() == 0.5

    run(scenario())


def test_a_running_job_cleans_up_and_is_not_retried(tasks):
    async def scenario():
        @tasks.task("upload")
        async def upload(context):
            try:
                await asyncio.sleep(60)
            finally:
                await asyncio.sleep(2)

        async with JobQueue(tasks) as queue:
            job = await queue.submit("upload")
            await asyncio.sleep(5)
            assert await queue.cancel(job.id)
            assert (job.state, now()) == (State.CANCELLED, 7)
            await queue.drain()
        assert [a.outcome for a in job.attempts] == [Outcome.CANCELLED]

    run(scenario())


def test_a_handler_that_has_not_begun_is_not_called(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep")
            assert await queue.cancel(job.id)
        assert starts == []
        assert (job.state, job.attempts) == (State.CANCELLED, [])

    run(scenario())


def test_a_finished_job_cannot_be_cancelled(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep")
            await queue.drain()
            assert not await queue.cancel(job.id)
        assert job.state is State.SUCCEEDED

    run(scenario())
