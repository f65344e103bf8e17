"""What every job has in its worker: a channel, a clock and a place for what is printed."""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import NoReturn

from workbench.model import limits
from workbench.model.report import Failure
from workbench.sandbox.child.clock import Clock
from workbench.sandbox.child.failures import describe
from workbench.sandbox.child.streams import Output, refuse_breakpoint
from workbench.sandbox.protocol import Alive, Done, Event, encode

_HEARTBEAT = 0.1


class Runtime:
    def __init__(self, channel: int, timeout: float | None) -> None:
        self.clock = Clock(timeout, self._alive)
        self.output = Output()
        self.files: dict[str, str] = {}
        """The solution's files: each one's name in its snapshot, by the name that its code has."""
        self._channel = channel
        self._pid = os.getpid()
        self._spoke = monotonic()
        self.clock.install()
        for give in (site.setquit, site.sethelper, site.setcopyright):
            give()  # `exit`, `help` and the like, as in a plain interpreter

    def take_over(self, *, inspecting: bool) -> None:
        """Put our streams, hooks and timer in place, whatever code that ran earlier did to them."""
        self.output.install()
        self.clock.install()
        sys.breakpointhook = (lambda *_, **__: None) if inspecting else refuse_breakpoint

    @contextmanager
    def allowing(self, times: int) -> Iterator[None]:
        """A longer time limit."""
        usual = self.clock.limit
        self.clock.limit = usual and usual * times
        self._alive()
        try:
            yield
        finally:
            self.clock.limit = usual

    def adopt(self) -> None:
        """Let a fork of our own speak."""
        self._pid = os.getpid()

    def finish(self) -> NoReturn:
        """End the worker, whatever threads or exit handlers the solution left."""
        self.emit(Done())
        os._exit(0)

    def emit(self, event: Event) -> None:
        if os.getpid() != self._pid:  # a copy that the solution forked
            os._exit(0)
        with self.clock:
            line = memoryview(encode(event))
            while line:
                line = line[os.write(self._channel, line) :]
            self._spoke = monotonic()

    def heartbeat(self) -> None:
        """Tell the app that the silence so far was not a hang."""
        if monotonic() - self._spoke > _HEARTBEAT:
            self._alive()

    def failure(self, error: BaseException) -> Failure:
        return describe(error, self.files, self.clock.limit)

    def _alive(self) -> None:
        self.emit(Alive((self.clock.limit or 0) + limits.GRACE))
