"""Streams a step for each line, return and exception, so that a hang keeps those before it."""

import os
import sys
from types import FrameType
from typing import Any, NamedTuple

from workbench.model import limits
from workbench.sandbox.child.observer import Observer
from workbench.sandbox.child.values import show
from workbench.sandbox.protocol import event

_STACK = 30
_LOCALS = 60


@event
class Step(NamedTuple):
    kind: str
    """`line` just before a line runs, or `return` or `exception` with its `outcome`."""
    file: str
    line: int
    function: str
    locals: dict[str, str]
    stack: list[tuple[str, int]]
    """The innermost calls of the user's functions, outermost first."""
    depth: int
    outcome: str | None
    printed: str
    """Since the step before."""


@event
class Cut(NamedTuple):
    """There are too many steps."""


class Tracer(Observer):
    _lines = 0
    _raising = False

    def enter(self, span: int) -> None:
        if span in self.spans:
            self.runtime.output.take()
            sys.settrace(self._trace)

    def leave(self, span: int) -> None:
        if span in self.spans:
            sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, value: Any) -> Any:
        runtime = self.runtime
        if frame.f_code.co_filename not in runtime.files or not runtime.clock.running:
            return None
        unwinding = event == "return" and self._raising and value is None
        if event == "call" or unwinding or not frame.f_lineno:
            return self._trace
        self._raising = event == "exception"
        self._lines += event == "line"
        if self._lines > limits.TRACE_STEPS:
            runtime.emit(Cut())
            os._exit(0)
        limit = sys.getrecursionlimit()
        with runtime.clock:
            sys.setrecursionlimit(limit + 250)  # a step near the limit still has to be described
            runtime.emit(self._step(frame, event, value))
            sys.setrecursionlimit(limit)
        return self._trace

    def _step(self, frame: FrameType, event: str, value: Any) -> Step:
        files, stack = self.runtime.files, []
        caller: FrameType | None = frame
        while caller:
            if caller.f_code.co_filename in files:
                stack.append((caller.f_code.co_name, caller.f_lineno or 0))
            caller = caller.f_back
        names = [item for item in frame.f_locals.items() if str(item[0]).isidentifier()]
        outcome = None
        if event == "return":
            outcome = show(value, limits.TRACE_VALUE_CHARS)
        elif event == "exception":
            outcome = self.runtime.failure(value[1]).message
        return Step(
            event,
            files[frame.f_code.co_filename],
            frame.f_lineno,
            frame.f_code.co_name,
            {n: show(v, limits.TRACE_VALUE_CHARS) for n, v in names[:_LOCALS]},
            stack[:_STACK][::-1],
            len(stack),
            outcome,
            self.runtime.output.take()[: limits.TRACE_VALUE_CHARS * 4],
        )
