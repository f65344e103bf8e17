"""The host of jobs that only ask whether a worker can start."""

from workbench.sandbox.child.runtime import Runtime
from workbench.sandbox.protocol import Job


def warm_up() -> None:
    """There is nothing to prepare."""


def perform(job: Job, runtime: Runtime) -> None:
    """Starting was all."""
