import asyncio

import pytest

from jobqueue import JobQueue, QueueClosed, QueueError, State, Stats, UnknownJob, UnknownTask
from jobqueue.testing import run


def test_a_job_runs_once(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("sleep", 5)
            await queue.drain()
        assert starts == [(job.id, 0)]
        assert job.state is State.SUCCEEDED
        assert [(a.started_at, a.ended_at) for a in job.attempts] == [(0, 5)]

    run(scenario())


def test_each_attempt_gets_the_payload_as_submitted(tasks):
    async def scenario():
        seen = []

        @tasks.task("consume")
        async def consume(context):
            seen.append(context.payload["rows"].pop())
            raise OSError

        payload = {"rows": [1, 2]}
        async with JobQueue(tasks) as queue:
            await queue.submit("consume", payload)
            payload["rows"].clear()
            await queue.drain()
        assert seen == [2, 2, 2]

    run(scenario())


def test_bad_requests_are_refused(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            with pytest.raises(UnknownTask):
                await queue.submit("missing")
            with pytest.raises(TypeError):
                await queue.submit("sleep", {1, 2})
            with pytest.raises(ValueError, match="delay"):
                await queue.submit("sleep", delay=-1)
            with pytest.raises(UnknownJob):
                queue.get(99)

    run(scenario())


def test_a_stopped_queue_stays_closed(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            pass
        with pytest.raises(QueueClosed):
            await queue.submit("sleep")
        with pytest.raises(QueueError, match="once"):
            await queue.start()

    run(scenario())


def test_a_task_name_is_registered_once(tasks):
    with pytest.raises(ValueError, match="already"):
        tasks.add("sleep", asyncio.sleep)


def test_stats_count_jobs_by_state(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            await queue.submit("sleep")
            await queue.submit("refuse")
            await queue.submit("sleep", 9)
            await queue.submit("sleep", delay=9)
            await asyncio.sleep(1)
            assert queue.stats() == Stats(waiting=1, running=1, succeeded=1, cancelled=0, dead=1)

    run(scenario())


def test_events_tell_the_story_of_a_job(tasks):
    async def scenario():
        events = []
        async with JobQueue(tasks) as queue:
            queue.subscribe(lambda event: events.append((event.kind, event.at)))
            await queue.submit("flaky", 1)
            await queue.drain()
        assert events == [
            ("submitted", 0),
            ("started", 0),
            ("retrying", 0),
            ("started", 1),
            ("succeeded", 1),
        ]

    run(scenario())


def test_a_failing_listener_is_only_logged(tasks, caplog):
    async def scenario():
        async with JobQueue(tasks) as queue:
            queue.subscribe(lambda event: event.kind == "started" and 1 / 0)
            job = await queue.submit("sleep")
            await queue.drain()
        assert job.state is State.SUCCEEDED
        assert "ZeroDivisionError" in caplog.text

    run(scenario())
