"""A real pdb on one check, in a worker that has the terminal."""

import pdb
import sys
from collections.abc import Collection
from types import FrameType
from typing import Any

from workbench.model.report import Result
from workbench.sandbox.child.observer import Observer
from workbench.sandbox.child.runtime import Runtime
from workbench.sandbox.child.terminal import leave
from workbench.text import visible


class _Pdb(pdb.Pdb):
    """Stops in the user's files only, and shows no frame of the judge."""

    def __init__(self, files: Collection[str]) -> None:
        super().__init__(readrc=False)
        self._files = files

    def canonic(self, filename: str) -> str:
        """The text that runs is cached under this very name, which need not be a path."""
        return filename if filename in self._files else super().canonic(filename)

    def stop_here(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self._files and super().stop_here(frame)

    def get_stack(self, f: FrameType | None, t: Any) -> tuple[list[tuple[FrameType, int]], int]:
        stack = [e for e in super().get_stack(f, t)[0] if e[0].f_code.co_filename in self._files]
        return stack, max(0, len(stack) - 1)

    def message(self, msg: str, end: str = "\n") -> None:
        print(visible(str(msg)), end=end, file=self.stdout)

    def set_quit(self) -> None:
        leave()


class Debugging(Observer):
    wants_setup = False

    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        super().__init__(runtime, spans)
        self._pdb = _Pdb(runtime.files)
        self._started = False

    def enter(self, span: int) -> None:
        if span in self.spans:
            sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
            sys.breakpointhook = lambda *_, **__: self._pdb.set_trace(sys._getframe(1))
            sys.settrace(self._pdb.trace_dispatch if self._started else self._await_solution)

    def leave(self, span: int) -> None:
        if span in self.spans:
            sys.settrace(None)
            sys.breakpointhook = lambda *_, **__: None
            self.runtime.output.install()

    def judged(self, result: Result) -> None:
        if result.spans[-1] in self.spans:
            outcome = result.actual and f"actual {result.actual:.500}"
            parts = (result.status, result.error.message if result.error else outcome)
            self._pdb.message(f"{result.label}: {', '.join(filter(None, parts))}")
            leave()

    def _await_solution(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename not in self.runtime.files or not self.runtime.clock.running:
            return None
        self._started = True
        self._pdb.reset()
        sys.settrace(self._pdb.trace_dispatch)
        return self._pdb.trace_dispatch(frame, event, arg)
