import pytest

from jobqueue import JobQueue, Outcome, RetryPolicy
from jobqueue.testing import run


def test_backoff_grows_to_its_cap():
    policy = RetryPolicy(base=2, factor=3, cap=30)
    assert [policy.backoff(n) for n in (1, 2, 3, 4, 1100)] == [2, 6, 18, 30, 30]


@pytest.mark.parametrize("settings", [{"max_attempts": 0}, {"base": -1}, {"factor": 0.5}])
def test_a_senseless_policy_is_refused(settings):
    with pytest.raises(ValueError):
        RetryPolicy(**settings)


def test_a_failed_job_is_retried_with_backoff(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("flaky", 2)
            await queue.drain()
        assert starts == [(1, 0), (1, 1), (1, 3)]
        assert [a.error for a in job.attempts] == ["OSError: no route", "OSError: no route", None]

    run(scenario())


def test_a_slow_attempt_times_out(tasks):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("timed", 60)
            await queue.drain()
        assert [a.ended_at for a in job.attempts] == [10, 21, 33]
        assert {a.outcome for a in job.attempts} == {Outcome.TIMED_OUT}

    run(scenario())


def test_a_handlers_own_timeout_is_a_plain_failure(tasks):
    async def scenario():
        @tasks.task("fetch", timeout=60, retry=RetryPolicy(max_attempts=1))
        async def fetch(context):
            raise TimeoutError("upstream")

        async with JobQueue(tasks) as queue:
            job = await queue.submit("fetch")
            await queue.drain()
        assert [a.outcome for a in job.attempts] == [Outcome.FAILED]

    run(scenario())


def test_a_retry_past_the_ttl_is_not_made(tasks, starts):
    async def scenario():
        async with JobQueue(tasks) as queue:
            job = await queue.submit("flaky", 9, ttl=2)
            await queue.drain()
        assert starts == [(1, 0), (1, 1)]
        assert job.reason == "expired"

    run(scenario())
