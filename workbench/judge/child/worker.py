"""A worker's life: wait for one job, do it, and exit."""

import marshal
import os
import signal

from workbench.judge.child import probing
from workbench.judge.child.fixtures import run_variants
from workbench.judge.child.observers import LineRecorder, Observer, Tracer
from workbench.judge.child.runtime import Runtime


def serve(channel: int, confinement: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with open(channel, "rb", closefd=False) as stream:
        job = marshal.loads(stream.read(int.from_bytes(stream.read(8))))
    runtime = Runtime(channel, job)
    runtime.emit("ready")
    observer = Observer()
    if job.get("lines"):
        observer = LineRecorder(runtime)
    elif job.get("trace"):
        observer = Tracer(runtime, job["trace"])
    match job["kind"]:
        case "fixtures":
            run_variants(runtime, observer)
        case "replay":
            probing.replay(runtime, observer)
        case "answer":
            probing.answer(runtime)
        case "confinement":
            runtime.emit("confinement", words=confinement)
        case kind:
            from workbench.judge.child import search  # Hypothesis takes 0.2 s to import

            (search.generate if kind == "generate" else search.shrink)(runtime)
    runtime.emit("done")
    os._exit(0)  # whatever threads or exit handlers the solution left
