"""Tells listeners what happens to jobs."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from .job import Clock, Job

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Event:
    kind: str
    job_id: int
    at: float


Listener = Callable[[Event], object]


class Events:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def emit(self, kind: str, job: Job) -> None:
        event = Event(kind, job.id, self._clock())
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("a listener failed on %s", event)
