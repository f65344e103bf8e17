"""The app's side of the child processes: a few hosts, and a fresh worker for each job."""

import socket
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Self

from workbench.errors import CaseError, WorkbenchError
from workbench.model import limits
from workbench.sandbox.channel import Channel
from workbench.sandbox.processes import HostProcess
from workbench.sandbox.protocol import Alive, Event, Fault, Host, Job, Ready, Refused


class Cancelled(Exception):
    """The run was interrupted, because its result is no longer wanted."""


class Sandbox:
    """Runs one job at a time. `interrupt` and `close` may come from any thread, and again."""

    def __init__(self, *, many_jobs: bool = False) -> None:
        """With `many_jobs`, each host spends some time at its start to spare every job more."""
        self._many_jobs = many_jobs
        self._lock = threading.RLock()
        self._hosts: dict[Host, HostProcess] = {}
        self._active: socket.socket | None = None
        self._interrupted = self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self, host: Host) -> None:
        """Have a worker waiting for the next job."""
        with self._lock:
            if not (self._active or self._closed):
                self._process(host).fork()

    @contextmanager
    def run(self, job: Job, patience: float | None = None) -> Iterator[Iterator[Event]]:
        """The job's events, from Ready to Done or Lost. Leaving the block ends the worker.

        It is lost after `patience` of silence: by default, a little more than its time limit.
        """
        with closing(self._events(job, patience or (job.timeout or 0) + limits.GRACE)) as events:
            yield events

    def confinement(self) -> str:
        """In words, what a worker finds that it can be kept from doing."""
        with self.run(Job(host=Host("workbench.sandbox.child.idle"))) as events:
            return next(event.confinement for event in events if isinstance(event, Ready))

    def interrupt(self) -> None:
        """End the job in flight with Cancelled, and every later one until `resume`."""
        with self._lock:
            self._interrupted = True
            if self._active:
                with suppress(OSError):
                    self._active.shutdown(socket.SHUT_RDWR)

    def resume(self) -> None:
        self._interrupted = False

    def raise_if_interrupted(self) -> None:
        if self._interrupted or self._closed:
            raise Cancelled

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.interrupt()
            while self._hosts:  # each is forgotten first, in case a signal handler closes too
                self._hosts.popitem()[1].stop()

    def _process(self, host: Host) -> HostProcess:
        if host in self._hosts and not self._hosts[host].is_alive():
            self._hosts.pop(host).stop()
        if host not in self._hosts:
            self._hosts[host] = HostProcess(host, self._many_jobs)
        return self._hosts[host]

    def _events(self, job: Job, patience: float) -> Generator[Event, None, None]:
        with self._lock:
            self.raise_if_interrupted()
            assert not self._active, "one job at a time"
            process = self._process(job.host)
            ours, theirs = process.take_worker()
            self._active = ours
        try:
            channel = Channel(ours, process)
            events = channel.events()
            with theirs:
                channel.send(job)
                first = next(events)
            self.raise_if_interrupted()
            if not isinstance(first, Ready):
                cause = first.cause if isinstance(first, Refused) else "it ended before its job"
                raise WorkbenchError(f"Cannot start a child process: {cause}")
            channel.patience = patience
            yield first
            for event in events:
                self.raise_if_interrupted()
                if isinstance(event, Fault):
                    raise CaseError(event.message)
                channel.patience = max(patience, event.patience if isinstance(event, Alive) else 0)
                yield event
        finally:
            with self._lock:
                self._active = None
                ours.close()
                process.end_worker()
