"""The tasks that a queue knows how to run."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from .errors import UnknownTask
from .retry import RetryPolicy


@dataclass(frozen=True)
class Context:
    """What a handler is told about the job that it is running."""

    job_id: int
    attempt: int
    payload: Any


Handler = Callable[[Context], Awaitable[object]]


@dataclass(frozen=True)
class TaskSpec:
    handler: Handler
    timeout: float | None
    retry: RetryPolicy


class Registry:
    """Handlers and their settings, by task name. Several queues can share one."""

    def __init__(self) -> None:
        self._specs: dict[str, TaskSpec] = {}

    def add(
        self,
        name: str,
        handler: Handler,
        *,
        timeout: float | None = None,
        retry: RetryPolicy | None = None,
    ) -> None:
        if name in self._specs:
            raise ValueError(f"task {name!r} is already registered")
        if timeout is not None and timeout <= 0:
            raise ValueError("timeout must be positive")
        self._specs[name] = TaskSpec(handler, timeout, retry or RetryPolicy())

    def task(
        self, name: str, *, timeout: float | None = None, retry: RetryPolicy | None = None
    ) -> Callable[[Handler], Handler]:
        """`add` as a decorator."""

        def register(handler: Handler) -> Handler:
            self.add(name, handler, timeout=timeout, retry=retry)
            return handler

        return register

    def lookup(self, name: str) -> TaskSpec:
        try:
            return self._specs[name]
        except KeyError:
            raise UnknownTask(f"no task is called {name!r}") from None
