"""A job and the record of its attempts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

Clock = Callable[[], float]


class State(StrEnum):
    SCHEDULED = "scheduled"
    READY = "ready"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    CANCELLED = "cancelled"
    DEAD = "dead"

    @property
    def finished(self) -> bool:
        return self in (State.SUCCEEDED, State.CANCELLED, State.DEAD)


class Outcome(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    TIMED_OUT = "timed-out"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Attempt:
    """One call of a job's handler."""

    started_at: float
    ended_at: float
    outcome: Outcome
    error: str | None = None
    permanent: bool = False


@dataclass(eq=False)
class Job:
    """One piece of work. Only the queue changes it."""

    id: int
    task: str
    payload: Any
    due_at: float
    priority: int = 0
    expires_at: float | None = None
    group: str | None = None
    key: str | None = None
    state: State = State.READY
    attempts: list[Attempt] = field(default_factory=list)
    failures: int = 0
    reason: str | None = None

    def has_expired(self, now: float) -> bool:
        return self.expires_at is not None and now > self.expires_at

    def revive(self, now: float) -> None:
        """Give a dead job a fresh start."""
        self.due_at = now
        self.expires_at = None
        self.failures = 0
        self.reason = None
