"""The process that forks workers and cleans up after them. It never loads a solution.

A fork takes a millisecond where a new interpreter takes fifty. And because the host outlives
each worker, it can kill one that is stuck inside C even when the app itself was killed.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import tempfile
from contextlib import suppress

from workbench.judge.child import confine, worker

# What solutions commonly import, loaded once here instead of on every save.
_COMMON = (
    "base64 bisect calendar collections copy csv dataclasses datetime decimal enum fractions "
    "functools hashlib heapq itertools math operator re statistics string struct typing unicodedata"
)


class _Worker:
    def __init__(self, channel: int, temp: str, writable: list[str], inherited: list[int]) -> None:
        self.channel = channel
        self.scratch = tempfile.TemporaryDirectory(
            prefix="fm-workbench-", dir=temp, ignore_cleanup_errors=True
        )
        self.pid = os.fork()
        if self.pid == 0:
            try:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in inherited:
                    os.close(descriptor)
                os.setpgid(0, 0)
                worker.serve(channel, confine.confine(self.scratch.name, writable))
            finally:
                os._exit(1)
        with suppress(OSError):  # both sides set the group, so neither has to wait for the other
            os.setpgid(self.pid, self.pid)

    def reap(self) -> bool:
        """If the worker has ended, say how on its channel and clear up."""
        pid, status = os.waitpid(self.pid, os.WNOHANG)
        if pid:
            self.kill()
            _tell(self.channel, event="exit", code=os.waitstatus_to_exitcode(status))
            self._clear()
        return bool(pid)

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)

    def end(self) -> None:
        self.kill()
        os.kill(self.pid, signal.SIGKILL)  # it may have left its group
        os.waitpid(self.pid, 0)
        self._clear()

    def _clear(self) -> None:
        os.close(self.channel)
        with suppress(RecursionError):  # folders nested without end
            self.scratch.cleanup()


def main(control_fd: str, temp: str, preload: str, *writable: str) -> None:
    """Each byte on the control socket ends the present worker; a channel with it starts one."""
    os.environ.clear()
    for name in _COMMON.split() if preload else ():
        importlib.import_module(name)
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
            if current:
                current.end()
                current = None
            if not message:
                return
            for channel in channels:
                try:
                    current = _Worker(channel, temp, [*writable], [control.fileno(), woken, wake])
                except OSError as error:
                    _tell(channel, event="refused", message=str(error))
                    os.close(channel)
    finally:
        if current:
            current.end()
        os._exit(0)


def _tell(channel: int, **event: object) -> None:
    with suppress(OSError):  # the newline first ends a line that the worker left unfinished
        os.write(channel, f"\n{json.dumps(event)}\n".encode())
