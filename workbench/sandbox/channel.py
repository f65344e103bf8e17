"""The app's end of a worker's socket."""

import math
import pickle
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from workbench.sandbox.protocol import Done, Event, Job, Lost, decode

A = TypeVar("A")
T = TypeVar("T")

UNTIMED = 60.0
"""The patience with a worker that is starting, or doing work of ours."""
_TICK = 0.05
_LINE_BYTES = 16 * 2**20


class Channel:
    """Silence is counted in short waits, so that a pause of any length costs only one."""

    def __init__(self, end: socket.socket, host_is_alive: Callable[[], bool]) -> None:
        self.patience = UNTIMED
        self._end, self._host_is_alive = end, host_is_alive
        end.settimeout(_TICK)

    def send(self, job: Job) -> None:
        data = pickle.dumps(job)
        rest = memoryview(len(data).to_bytes(8) + data)
        with suppress(OSError):  # reading tells why
            while rest:
                rest = rest[self._patiently(self._end.send, rest) :]

    def events(self) -> Iterator[Event]:
        """The last is Done or Lost."""
        pending = bytearray()
        while len(pending) < _LINE_BYTES:
            try:
                chunk = self._patiently(self._end.recv, 2**18)
            except TimeoutError:
                yield Lost(hung=True)
                return
            except OSError:
                break
            if not chunk:
                break
            pending += chunk
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                for event in map(decode, lines):
                    if event is not None:
                        yield event
                    if isinstance(event, Done | Lost):
                        return
        yield Lost()

    def _patiently(self, step: Callable[[A], T], argument: A) -> T:
        for _ in range(math.ceil(self.patience / _TICK)):
            try:
                return step(argument)
            except TimeoutError:
                if not self._host_is_alive():
                    raise ConnectionResetError from None
        raise TimeoutError
