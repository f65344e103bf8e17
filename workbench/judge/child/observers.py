"""Watches the solution's own lines while a span runs: to record them, or to trace them."""

import os
import sys
from collections.abc import Collection
from types import FrameType
from typing import Any

from workbench.judge import limits
from workbench.judge.child.runtime import Runtime
from workbench.judge.child.values import show

LOADING = 0
"""The span in which the solution's module runs."""


class Observer:
    """Watches nothing, as in an ordinary check."""

    def enter(self, span: int) -> None:
        """A span starts."""

    def leave(self, span: int) -> None:
        """A span ends."""

    def judged(self, row: dict[str, Any]) -> None:
        """A fixture has its result."""

    def seen(self, spans: Collection[int]) -> dict[str, Any]:
        """What to add to the event that reports these spans."""
        return {}


class LineRecorder(Observer):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lines: dict[int, set[int]] = {}
        self._current: set[int] = set()

    def enter(self, span: int) -> None:
        self._current = self._lines[span] = set()
        sys.settrace(self._trace)

    def leave(self, span: int) -> None:
        sys.settrace(None)

    def seen(self, spans: Collection[int]) -> dict[str, Any]:
        return {"lines": sorted({line for span in spans for line in self._lines.get(span, ())})}

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename != self._runtime.filename:
            return None
        if event == "line":
            self._current.add(frame.f_lineno)
        return self._trace


class Tracer(Observer):
    """Streams a step for each line, return and exception, so that a hang keeps those before it."""

    _STACK = 30
    _LOCALS = 60

    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        self._runtime = runtime
        self._spans = spans
        self._lines = 0
        self._raising = False

    def enter(self, span: int) -> None:
        if span in self._spans:
            self._runtime.output.take()
            sys.settrace(self._trace)

    def leave(self, span: int) -> None:
        if span in self._spans:
            sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, value: Any) -> Any:
        runtime = self._runtime
        if frame.f_code.co_filename != runtime.filename or not runtime.clock.running:
            return None
        unwinding = event == "return" and self._raising and value is None
        if event == "call" or unwinding or not frame.f_lineno:
            return self._trace
        self._raising = event == "exception"
        self._lines += event == "line"
        if self._lines > limits.TRACE_STEPS:
            runtime.emit("cut")
            os._exit(0)
        limit = sys.getrecursionlimit()
        with runtime.clock:
            sys.setrecursionlimit(limit + 250)  # a step near the limit still has to be described
            runtime.emit("step", **self._step(frame, event, value))
            sys.setrecursionlimit(limit)
        return self._trace

    def _step(self, frame: FrameType, event: str, value: Any) -> dict[str, Any]:
        stack, caller = [], frame
        while True:
            if caller.f_code.co_filename == self._runtime.filename:
                stack.append((caller.f_code.co_name, caller.f_lineno))
            if not caller.f_back:
                break
            caller = caller.f_back
        names = [item for item in frame.f_locals.items() if str(item[0]).isidentifier()]
        outcome = None
        if event == "return":
            outcome = show(value, limits.TRACE_VALUE_CHARS)
        elif event == "exception":
            outcome = self._runtime.failure(value[1])["message"]
        return {
            "kind": event,
            "line": frame.f_lineno,
            "function": frame.f_code.co_name,
            "locals": {n: show(v, limits.TRACE_VALUE_CHARS) for n, v in names[: self._LOCALS]},
            "stack": stack[: self._STACK][::-1],
            "depth": len(stack),
            "outcome": outcome,
            "printed": self._runtime.output.take()[: limits.TRACE_VALUE_CHARS * 4],
        }
