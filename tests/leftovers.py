"""Fails the test run if a process that it started outlives it."""

import ctypes
import sys
from contextlib import suppress

import psutil
import pytest

_PR_SET_CHILD_SUBREAPER = 36
PATIENCE_SECONDS = 10


@pytest.fixture(scope="session", autouse=True)
def no_process_is_left():
    """On Linux, orphans become this process's children. Elsewhere they go unseen."""
    if sys.platform == "linux":
        assert ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0) == 0
    yield
    left = []
    for process in psutil.wait_procs(psutil.Process().children(True), PATIENCE_SECONDS)[1]:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                test = process.environ().get("PYTEST_CURRENT_TEST", "an unknown test")
                left.append(f"{process.cmdline()}, from {test}")
                process.kill()
    if left:
        pytest.fail("\n".join(["Left running, and now killed:", *left]), pytrace=False)
