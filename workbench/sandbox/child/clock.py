"""Interrupts Python code that runs past its time. A hang inside C is the app's to end.

Time is counted in ticks of a timer and never read off a clock, so that a closed lid, a stopped
process or a paused machine costs one tick, however long it lasts.
"""

import os
import resource
import signal
import sys
from collections.abc import Callable
from time import monotonic
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

OURS = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_TICK = 0.02
_EXCUSED = 0.1


class Timeout(BaseException):
    """Not an Exception, so that `except Exception` in a solution does not hide it."""


class Clock:
    """As a context manager it stands still, so that the judge's own work is not charged."""

    def __init__(self, limit: float | None, excuse: Callable[[], None]) -> None:
        """`excuse` tells the app that the silence so far was not the solution's doing."""
        self.limit, self._excuse = limit, excuse
        self.running = False
        self.is_overhead: Callable[[FrameType | None], bool] = lambda _: False
        """Whether a tick that lands in this frame went to a tool, and so costs nothing."""
        self._tick = min(_TICK, (limit or 0) / 5)
        self._spent = self._excused = 0.0
        self._last = monotonic(), resource.getrusage(resource.RUSAGE_SELF)
        self._paused: list[bool] = []

    def start(self) -> None:
        self._spent, self.running = 0.0, True

    def stop(self) -> bool:
        """Whether the time ran out, even if the solution caught the interruption."""
        late = self.running and self._spent > (self.limit or 0)
        self.running = False
        return late

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        self.start()
        try:
            return function(*arguments)
        finally:
            self.stop()

    def install(self) -> None:
        signal.signal(signal.SIGALRM, self._ring)
        signal.setitimer(signal.ITIMER_REAL, self._tick, self._tick)

    def __enter__(self) -> None:
        self._paused.append(self.running)
        self.running = False

    def __exit__(self, *_: object) -> None:
        self.running = self._paused.pop()

    def _ring(self, _: int, frame: FrameType | None) -> None:
        then, before = self._last
        self._last = now, usage = monotonic(), resource.getrusage(resource.RUSAGE_SELF)
        charged = min(now - then, 2 * self._tick)
        # Pushed off the processor, and never asleep: the rest of the tick was spent in its queue.
        pushed = usage.ru_nivcsw > before.ru_nivcsw and usage.ru_nvcsw == before.ru_nvcsw
        if pushed and sys.platform == "linux":
            charged = min(charged, sum(usage[:2]) - sum(before[:2]))
        if overhead := self.is_overhead(frame):
            charged = 0.0
        self._excused += now - then - charged
        if not self.running:
            return
        self._spent += charged
        if not overhead:
            if frame is not None and frame.f_code.co_filename.startswith(OURS):
                return  # our own bookkeeping is never interrupted; the timer rings again shortly
            if self._spent > (self.limit or 0):
                raise Timeout
        if self._excused > _EXCUSED:
            self._excused = 0.0
            self._excuse()
