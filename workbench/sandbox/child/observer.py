"""The hooks through which a job lets a tool watch the solution run.

A span is one numbered piece of a job's work, such as a check. The same number names the same
work when the job is run again.
"""

import sys
from collections.abc import Collection
from types import FrameType
from typing import Any, NamedTuple

from workbench.model.report import Result
from workbench.model.snapshot import Location
from workbench.sandbox.child.runtime import Runtime

LOADING = 0
"""The span in which the solution's modules run."""


class Observer:
    """Watches nothing, as in an ordinary check."""

    wants_setup = True
    """Whether a test's span takes in the pytest fixtures that run before it."""

    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        self.runtime, self.spans = runtime, spans

    def enter(self, span: int) -> None:
        """A span starts."""

    def leave(self, span: int) -> None:
        """A span ends."""

    def judged(self, result: Result) -> None:
        """A check has its result."""

    def lines(self, spans: Collection[int]) -> frozenset[Location]:
        return frozenset()


class Watch(NamedTuple):
    """What a job is to be watched by, and in which spans."""

    observer: type[Observer] = Observer
    spans: tuple[int, ...] = ()
    inspecting: bool = False
    """A `breakpoint()` is then no error."""

    def begin(self, runtime: Runtime) -> Observer:
        return self.observer(runtime, self.spans)


class LineRecorder(Observer):
    """Notes which of the solution's lines each span runs."""

    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        super().__init__(runtime, spans)
        self._lines: dict[int, set[tuple[str, int]]] = {}
        self._current: set[tuple[str, int]] = set()

    def enter(self, span: int) -> None:
        self._current = self._lines.setdefault(span, set())
        sys.settrace(self._trace)

    def leave(self, span: int) -> None:
        sys.settrace(None)

    def lines(self, spans: Collection[int]) -> frozenset[Location]:
        return frozenset(Location(*at) for span in spans for at in self._lines.get(span, ()))

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if (file := self.runtime.files.get(frame.f_code.co_filename)) is None:
            return None
        if event == "line":
            self._current.add((file, frame.f_lineno))
        return self._trace


UNWATCHED, INSPECTED, LINES = Watch(), Watch(inspecting=True), Watch(LineRecorder, inspecting=True)
