"""The app's end of a worker's socket."""

import math
import pickle
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from workbench.sandbox.processes import HostProcess
from workbench.sandbox.protocol import UNTIMED, Done, Event, Job, Lost, decode

A = TypeVar("A")
T = TypeVar("T")

_TICK = 0.05
_LINE_BYTES = 16 * 2**20
_LAST_WORDS_SECONDS = 0.2
_CALL = re.compile(rb'  File "(.*)", line (\d{1,9}) in (.*)')  # as faulthandler writes it


class Channel:
    """Silence is counted in short waits, so that a pause of any length costs only one."""

    def __init__(self, end: socket.socket, host: HostProcess) -> None:
        self.patience = UNTIMED
        self._end, self._host = end, host
        end.settimeout(_TICK)

    def send(self, job: Job) -> None:
        data = pickle.dumps(job)
        rest = memoryview(len(data).to_bytes(8) + data)
        with suppress(OSError):  # reading tells why
            while rest:
                rest = rest[self._patiently(self._end.send, rest) :]

    def events(self) -> Iterator[Event]:
        """The last is Done or Lost."""
        lost, stack = Lost(), list[tuple[str, int, str]]()
        for line in self._lines():
            event = decode(line or b"")
            if line is None:
                lost = Lost(hung=True)
            elif isinstance(event, Lost):
                lost = lost if lost.hung else event
                break
            elif event is not None and not lost.hung:
                stack.clear()
                yield event
                if isinstance(event, Done):
                    return
            elif (call := _CALL.fullmatch(line)) and len(stack) < 100:
                stack.append((call[1].decode("latin-1"), int(call[2]), call[3].decode("latin-1")))
        yield lost._replace(stack=tuple(stack))

    def _lines(self) -> Iterator[bytearray | None]:
        """None after too long a silence. The worker is then asked where it is, and ended."""
        pending, silent = bytearray(), False
        while len(pending) < _LINE_BYTES:
            try:
                chunk = self._patiently(self._end.recv, 2**18)
            except TimeoutError:
                if silent:
                    return
                silent, self.patience = True, _LAST_WORDS_SECONDS
                self._host.ask_worker_where()
                yield None
                continue
            except OSError:
                return
            if not chunk:
                return
            pending += chunk
            if b"\n" in chunk:
                *lines, pending = pending.split(b"\n")
                yield from lines

    def _patiently(self, step: Callable[[A], T], argument: A) -> T:
        for _ in range(math.ceil(self.patience / _TICK)):
            try:
                return step(argument)
            except TimeoutError:
                if not self._host.is_alive():
                    raise ConnectionResetError from None
        raise TimeoutError
