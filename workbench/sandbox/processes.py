"""Starts the child processes: a host, or one that borrows the terminal for a single job."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.sandbox.protocol import AGAIN, Host, Job

_BOOT = """\
import sys
sys.path += [p for p in {path!r} if p not in sys.path]
from workbench.sandbox.child.{module} import main
main(*sys.argv[1:])
"""
_GUEST_BOOT = """\
import sys
from importlib.machinery import PathFinder
class Lent:
    def find_spec(name, path=None, target=None, folders={folders!r}):
        return PathFinder.find_spec(name, [folders[name]]) if name in folders else None
sys.meta_path.insert(0, Lent)
from workbench.sandbox.child.{module} import main
main(*sys.argv[1:])
"""
_ALWAYS_LENT = ("workbench", "py_landlock")


class HostProcess:
    """The app's handle on a host, and on the worker that waits there for the next job."""

    def __init__(self, host: Host, warm_up: bool) -> None:
        arguments = (_temp_folder(), host.module, host.writable, "yes" if warm_up else "")
        self._control, theirs = socket.socketpair()
        self._spare: tuple[socket.socket, socket.socket] | None = None
        with theirs:
            self._process = _start(
                "host",
                host,
                str(theirs.fileno()),
                *arguments,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # the terminal's Ctrl-C and Ctrl-Z are the app's alone
            )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(self) -> tuple[socket.socket, socket.socket]:
        """Have a worker waiting, and give both ends of its socket.

        The worker's end must stay open here until it answers: macOS empties a socket that only
        a message in flight holds.
        """
        if not self._spare:
            self._spare = socket.socketpair()
            with suppress(OSError):  # a host that just died shows as a lost worker
                socket.send_fds(self._control, [b"n"], [self._spare[1].fileno()])
        return self._spare

    def take_worker(self) -> tuple[socket.socket, socket.socket]:
        ends, self._spare = self.fork(), None
        return ends

    def ask_worker_where(self) -> None:
        with suppress(OSError):
            self._control.send(b"?")

    def end_worker(self) -> None:
        with suppress(OSError):
            self._control.send(b"k")

    def stop(self) -> None:
        for end in (*(self._spare or ()), self._control):
            end.close()
        self._process.send_signal(signal.SIGCONT)
        self._process.wait()


def run_on_terminal(job: Job) -> None:
    """Give the terminal to a confined worker until it ends. Call it from the main thread.

    If it exits with AGAIN, another takes the same job in the same scratch folder.
    """
    before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the worker's meanwhile
    try:
        with tempfile.TemporaryDirectory(prefix="fm-workbench-", dir=_temp_folder()) as scratch:
            while _run_once(job, scratch) == AGAIN:
                pass
    finally:
        signal.signal(signal.SIGINT, before)


def _run_once(job: Job, scratch: str) -> int:
    reading, writing = os.pipe()
    child = _start("terminal", job.host, str(reading), scratch, pass_fds=[reading])
    try:
        os.close(reading)
        with suppress(BrokenPipeError), open(writing, "wb") as pipe:
            pickle.dump(job, pipe)
        return child.wait()
    finally:
        child.kill()
        child.wait()


def _start(module: str, host: Host, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a module of `child/` with our packages, a fixed hash seed and nothing else of ours."""
    path = [str(Path(__file__).parents[2]), *(os.path.abspath(p) for p in sys.path[1:])]
    if host.python:
        # Its packages may lie in a repository that is only to be read, hence no bytecode.
        boot = _GUEST_BOOT.format(folders=_folders_of(_ALWAYS_LENT + host.lent), module=module)
        python = [host.python, "-B"]
    else:
        python, boot = [sys.executable, "-S"], _BOOT.format(path=path, module=module)
    # Some builds of Python cannot start without the library path. The child clears it at once.
    env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "TERM") if name in os.environ}
    command = [*python, "-P", "-X", "utf8", "-c", boot, *arguments]
    try:
        return subprocess.Popen(command, env=env | {"PYTHONHASHSEED": "0"}, cwd="/", **options)
    except OSError as error:
        raise WorkbenchError(f"Cannot start a child process: {error}") from error


def _folders_of(packages: tuple[str, ...]) -> dict[str, str]:
    """The folder that each is imported from here."""
    return {
        spec.name: str(Path(spec.origin).absolute().parents[bool(spec.submodule_search_locations)])
        for spec in map(find_spec, packages)
        if spec and spec.origin
    }


def _temp_folder() -> str:
    try:
        return tempfile.gettempdir()
    except OSError as error:
        raise WorkbenchError("No temporary folder can be written to. Is the disk full?") from error
