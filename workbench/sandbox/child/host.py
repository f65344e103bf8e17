"""The process that forks workers and cleans up after them. It never loads a solution.

A fork takes a millisecond where a new interpreter takes fifty. And because the host outlives
each worker, it can kill one that is stuck inside C even when the app itself was killed.
"""

import faulthandler
import gc
import importlib
import os
import pickle
import select
import signal
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress

from workbench.errors import CaseError
from workbench.sandbox.child.confine import confine
from workbench.sandbox.child.runtime import Runtime
from workbench.sandbox.protocol import Event, Fault, Job, Lost, Ready, Refused, encode

_SPARE_SECONDS = 0.01


class _Worker:
    def __init__(self, channel: int, temp: str, serve: Callable[[int, str], None]) -> None:
        self.channel = channel
        self.scratch = tempfile.TemporaryDirectory(
            prefix="fm-workbench-", dir=temp, ignore_cleanup_errors=True
        )
        self.pid = os.fork()
        if self.pid == 0:
            try:
                serve(channel, self.scratch.name)
            finally:
                os._exit(1)
        with suppress(OSError):  # both sides set the group, so neither has to wait for the other
            os.setpgid(self.pid, self.pid)

    def reap(self) -> bool:
        """If the worker has ended, say how on its channel and clear up."""
        pid, status = os.waitpid(self.pid, os.WNOHANG)
        if pid:
            self.kill()
            _tell(self.channel, Lost(os.waitstatus_to_exitcode(status)))
            self._clear()
        return bool(pid)

    def kill(self, sent: int = signal.SIGKILL) -> None:
        with suppress(OSError):
            os.killpg(self.pid, sent)

    def end(self) -> None:
        self.kill()
        os.kill(self.pid, signal.SIGKILL)  # it may have left its group
        os.waitpid(self.pid, 0)
        self._clear()

    def _clear(self) -> None:
        os.close(self.channel)
        with suppress(RecursionError):  # folders nested without end
            self.scratch.cleanup()


def main(control_fd: str, temp: str, module_name: str, writable: str, warm_up: str) -> None:
    """Each byte on the control socket ends the present worker; a channel with it starts one.

    With `?` the worker first writes where it is, as it does when it crashes.
    """

    def serve(channel: int, scratch: str) -> None:
        """A worker's life: wait for one job, do it, and exit."""
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        for descriptor in (control.fileno(), woken, wake):
            os.close(descriptor)
        os.setpgid(0, 0)
        confinement = confine(scratch, writable)
        # A worker that has time to spare copies now the pages that its job would write to.
        if warm_up and not select.select([channel], [], [], _SPARE_SECONDS)[0]:
            module.warm_up()
        with open(channel, "rb", closefd=False) as stream:
            job: Job = pickle.loads(stream.read(int.from_bytes(stream.read(8))))
        faulthandler.enable(channel, all_threads=False)
        faulthandler.register(signal.SIGUSR2, channel, all_threads=False, chain=True)
        runtime = Runtime(channel, job.timeout)
        runtime.emit(Ready(confinement))
        try:
            module.perform(job, runtime)
        except CaseError as error:
            runtime.emit(Fault(str(error)))
        runtime.finish()

    os.environ.clear()
    gc.disable()  # what is imported stays, and no collection here or in a worker need walk it
    module = importlib.import_module(module_name)
    gc.freeze()
    gc.enable()
    if warm_up:
        module.warm_up()
        gc.freeze()
    control = socket.socket(fileno=int(control_fd))
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    current: _Worker | None = None
    try:
        while True:
            if woken in select.select([control.fileno(), woken], [], [])[0]:
                os.read(woken, 4096)
                if current and current.reap():
                    current = None
                continue
            message, channels, _, _ = socket.recv_fds(control, 1, 1)
            if current and message == b"?":
                current.kill(signal.SIGUSR2)
            elif current:
                current.end()
                current = None
            if not message:
                return
            for channel in channels:
                try:
                    current = _Worker(channel, temp, serve)
                except OSError as error:
                    _tell(channel, Refused(str(error)))
                    os.close(channel)
    finally:
        if current:
            current.end()
        os._exit(0)


def _tell(channel: int, event: Event) -> None:
    with suppress(OSError):  # the newline first ends a line that the worker left unfinished
        os.write(channel, b"\n" + encode(event))
