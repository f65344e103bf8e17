"""A worker that has the terminal, and no clock."""

import importlib
import os
import pickle
import signal
import sys

from workbench.sandbox.child.confine import confine
from workbench.sandbox.child.runtime import Runtime
from workbench.sandbox.protocol import Job


def main(job_fd: str, scratch: str) -> None:
    os.environ.clear()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open(int(job_fd), "rb") as stream:
        job: Job = pickle.load(stream)
    perform = importlib.import_module(job.host.module).perform
    runtime = Runtime(os.open(os.devnull, os.O_WRONLY), None)
    confine(scratch, "")
    perform(job, runtime)
    leave()


def leave(code: int = 0) -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
    os._exit(code)
