import asyncio

import pytest

from jobqueue import PermanentError, Registry
from jobqueue.testing import now


@pytest.fixture
def starts():
    """The (job id, time) of every call of a handler in `tasks`."""
    return []


@pytest.fixture
def tasks(starts):
    registry = Registry()

    @registry.task("sleep")
    @registry.task("timed", timeout=10)
    async def sleep(context):
        """Takes as many seconds as its payload says."""
        starts.append((context.job_id, now()))
        await asyncio.sleep(context.payload or 0)

    @registry.task("flaky")
    async def flaky(context):
        """Fails as many times as its payload says."""
        starts.append((context.job_id, now()))
        if context.attempt <= context.payload:
            raise OSError("no route")

    @registry.task("refuse")
    async def refuse(context):
        starts.append((context.job_id, now()))
        raise PermanentError("no such account")

    return registry
