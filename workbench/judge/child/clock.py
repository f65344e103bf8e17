"""Interrupts Python code that runs past its time. A hang inside C is the app's to end."""

import os
import signal
from time import monotonic
from types import FrameType

_OURS = os.path.dirname(__file__)
_RETRY = 0.02


class Timeout(BaseException):
    """Not an Exception, so that `except Exception` in a solution does not hide it."""


class Clock:
    """As a context manager it stands still, so that the judge's own work is not charged."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.running = False
        self._deadline = self._alarm = 0.0
        self._paused: list[tuple[bool, float]] = []

    def start(self) -> None:
        self.running = True
        if self.limit:
            self._deadline = monotonic() + self.limit
            if self._deadline > self._alarm + _RETRY:  # one that is a little early rings again
                self._alarm = self._deadline
                signal.setitimer(signal.ITIMER_REAL, self.limit, _RETRY)

    def stop(self) -> bool:
        """Whether the time ran out, even if the solution caught the interruption."""
        late = self.running and bool(self.limit) and monotonic() > self._deadline
        self.running = False
        return late

    def install(self) -> None:
        signal.signal(signal.SIGALRM, self._ring)

    def __enter__(self) -> None:
        self._paused.append((self.running, monotonic()))
        self.running = False

    def __exit__(self, *_: object) -> None:
        self.running, since = self._paused.pop()
        self._deadline += monotonic() - since

    def _ring(self, _: int, frame: FrameType | None) -> None:
        # Our own bookkeeping is never interrupted; the timer rings again shortly.
        ours = frame is not None and frame.f_code.co_filename.startswith(_OURS)
        if self.running and not ours and monotonic() > self._deadline:
            raise Timeout
