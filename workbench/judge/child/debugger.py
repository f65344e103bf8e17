"""A real pdb on one fixture. This child has the terminal, and no clock."""

import marshal
import os
import pdb
import signal
import sys
from collections.abc import Collection
from types import FrameType
from typing import Any

from workbench.judge.child.confine import confine
from workbench.judge.child.fixtures import run_variants
from workbench.judge.child.observers import Observer
from workbench.judge.child.runtime import Runtime
from workbench.text import visible


class _Pdb(pdb.Pdb):
    """Stops in the user's file only, and shows no frame of the judge."""

    def __init__(self, filename: str) -> None:
        super().__init__(readrc=False)
        self._filename = filename

    def canonic(self, filename: str) -> str:
        """The text that runs is cached under this very name, which need not be a path."""
        return filename if filename == self._filename else super().canonic(filename)

    def stop_here(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename == self._filename and super().stop_here(frame)

    def get_stack(self, f: FrameType | None, t: Any) -> tuple[list[tuple[FrameType, int]], int]:
        stack = [e for e in super().get_stack(f, t)[0] if e[0].f_code.co_filename == self._filename]
        return stack, max(0, len(stack) - 1)

    def message(self, msg: str, end: str = "\n") -> None:
        print(visible(str(msg)), end=end, file=self.stdout)

    def set_quit(self) -> None:
        _leave()


class _Debugging(Observer):
    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        self._runtime = runtime
        self._spans = spans
        self._pdb = _Pdb(runtime.filename)
        self._started = False

    def enter(self, span: int) -> None:
        if span in self._spans:
            sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
            sys.breakpointhook = lambda *_, **__: self._pdb.set_trace(sys._getframe(1))
            sys.settrace(self._pdb.trace_dispatch if self._started else self._await_solution)

    def leave(self, span: int) -> None:
        if span in self._spans:
            sys.settrace(None)
            sys.breakpointhook = lambda *_, **__: None
            self._runtime.output.install()

    def judged(self, row: dict[str, Any]) -> None:
        if row["spans"][-1] in self._spans:
            outcome = row["error"]["message"] if row["error"] else f"actual {row['actual']:.500}"
            self._pdb.message(f"{row['label']}: {row['status']}, {outcome}")
            _leave()

    def _await_solution(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename != self._runtime.filename or not self._runtime.clock.running:
            return None
        self._started = True
        self._pdb.reset()
        sys.settrace(self._pdb.trace_dispatch)
        return self._pdb.trace_dispatch(frame, event, arg)


def main(job_fd: str, scratch: str) -> None:
    os.environ.clear()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open(int(job_fd), "rb") as stream:
        job = marshal.load(stream)
    runtime = Runtime(os.open(os.devnull, os.O_WRONLY), job)
    confine(scratch, [])
    run_variants(runtime, _Debugging(runtime, job["debug"]))
    _leave()


def _leave() -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
    os._exit(0)
