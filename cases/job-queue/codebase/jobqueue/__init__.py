"""Background jobs for one asyncio process."""

from .errors import (
    DuplicateKey,
    NotDead,
    PermanentError,
    QueueClosed,
    QueueError,
    UnknownJob,
    UnknownTask,
)
from .events import Event
from .job import Attempt, Job, Outcome, State
from .queue import JobQueue, Stats
from .registry import Context, Registry
from .retry import RetryPolicy
from .store import MemoryStore, Store

__all__ = [
    "Attempt",
    "Context",
    "DuplicateKey",
    "Event",
    "Job",
    "JobQueue",
    "MemoryStore",
    "NotDead",
    "Outcome",
    "PermanentError",
    "QueueClosed",
    "QueueError",
    "Registry",
    "RetryPolicy",
    "State",
    "Stats",
    "Store",
    "UnknownJob",
    "UnknownTask",
]
