"""Puts the recorder on the spans of a job, and sends the recording as it grows."""

import os
from collections.abc import Collection
from types import FrameType
from typing import NamedTuple

from workbench.debugger.child.recorder import Recorder
from workbench.debugger.tables import Chunk
from workbench.sandbox.child.observer import Observer
from workbench.sandbox.child.runtime import Runtime
from workbench.sandbox.protocol import event

_RECORDER = os.path.dirname(__file__) + os.sep


@event
class Recorded(NamedTuple):
    chunk: Chunk


class Tracer(Observer):
    """A full recording ends the worker: the rest of the run could show nothing."""

    def __init__(self, runtime: Runtime, spans: Collection[int]) -> None:
        super().__init__(runtime, spans)
        self._recorder = Recorder(
            runtime.files,
            lambda chunk: runtime.emit(Recorded(chunk)),
            printed=runtime.output.take,
            full=runtime.finish,
            wanted=lambda: runtime.clock.running,
        )
        runtime.clock.is_overhead = self._is_recording

    def enter(self, span: int) -> None:
        if span in self.spans:
            self.runtime.output.take()
            self._recorder.start()

    def leave(self, span: int) -> None:
        if span in self.spans:
            self._recorder.stop()

    def _is_recording(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename not in self.runtime.files:
            if frame.f_code.co_filename.startswith(_RECORDER):
                return True
            frame = frame.f_back
        return False
