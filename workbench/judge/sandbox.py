"""The app's side of the child processes: one host, and a fresh worker for each job."""

import json
import marshal
import math
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from workbench.errors import WorkbenchError

T = TypeVar("T")
Event = dict[str, Any]

_STARTUP_SECONDS = 60.0
_TICK = 0.05
_LINE_BYTES = 16 * 2**20
_BOOT = """\
import sys
sys.path += [p for p in {path!r} if p not in sys.path]
from workbench.judge.child.{module} import main
main(*sys.argv[1:])
"""


class Cancelled(Exception):
    """The run was interrupted, because its result is no longer wanted."""


def start_child(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a module of `child/` with our packages, a fixed hash seed and nothing else of ours."""
    path = [str(Path(__file__).parents[2]), *(os.path.abspath(p) for p in sys.path[1:])]
    boot = _BOOT.format(path=path, module=module)
    # Some builds of Python cannot start without the library path. The child clears it at once.
    env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "TERM") if name in os.environ}
    command = [sys.executable, "-S", "-P", "-X", "utf8", "-c", boot, *arguments]
    try:
        return subprocess.Popen(command, env=env | {"PYTHONHASHSEED": "0"}, cwd="/", **options)
    except OSError as error:
        raise WorkbenchError(f"Cannot start a child process: {error}") from error


def temp_folder() -> str:
    try:
        return tempfile.gettempdir()
    except OSError as error:
        raise WorkbenchError("No temporary folder can be written to. Is the disk full?") from error


def ending(event: Event) -> str:
    """How a worker ended, in words, from its `exit` event."""
    code = event["code"]
    if code is None:
        return "the process was lost"
    if code < 0:
        return f"the process crashed: {signal.strsignal(-code) or f'signal {-code}'}"
    return f"the process exited with code {code} instead of returning"


class Sandbox:
    """Runs one job at a time. `interrupt` and `close` may come from any thread."""

    def __init__(self, *, preload: bool = False, writable: Path | None = None) -> None:
        """`preload` costs 50 ms once, and then spares each job the common imports."""
        self._arguments = ["yes" if preload else "", *([str(writable)] if writable else [])]
        self._lock = threading.RLock()
        self._host: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._spare: tuple[socket.socket, socket.socket] | None = None
        self._active: socket.socket | None = None
        self._interrupted = self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self) -> None:
        """Have a worker waiting for the next job."""
        with self._lock:
            if self._host and self._host[0].poll() is not None:
                self._stop_host()
            if self._spare or self._active or self._closed:
                return
            control = self._host[1] if self._host else self._start_host()
            # Both ends stay open until the worker answers: macOS empties a socket that only a
            # message in flight holds.
            self._spare = socket.socketpair()
            with suppress(OSError):  # a host that just died shows as a lost worker
                socket.send_fds(control, [b"n"], [self._spare[1].fileno()])

    def run(self, job: dict[str, Any], patience: float) -> Generator[Event, None, None]:
        """The job's events. The last is `done`, `exit`, or `hung` after `patience` of silence.

        Close the generator to end the worker early.
        """
        with self._lock:
            self.raise_if_interrupted()
            self.warm()
            assert self._spare and self._host, "one job at a time"
            (channel, theirs), host, self._spare = self._spare, self._host[0], None
            self._active = channel
        try:
            line = _Line(channel, host)
            with theirs:
                data = marshal.dumps(job)
                line.send(len(data).to_bytes(8) + data)
                events = _events(line)
                first = next(events)
            self.raise_if_interrupted()
            if first["event"] != "ready":
                cause = first.get("message", "it ended before its job")
                raise WorkbenchError(f"Cannot start a child process: {cause}")
            line.patience = patience
            for event in events:
                self.raise_if_interrupted()
                # A worker that is busy has work that is not timed.
                line.patience = _STARTUP_SECONDS if event["event"] == "busy" else patience
                yield event
        finally:
            with self._lock:
                self._active = None
                channel.close()
                if self._host:
                    with suppress(OSError):
                        self._host[1].send(b"k")

    def confinement(self) -> str:
        """In words, what a worker finds that it can be kept from doing."""
        with closing(self.run({"kind": "confinement", "timeout": None}, _STARTUP_SECONDS)) as said:
            return str(next(said)["words"])

    def interrupt(self) -> None:
        """End the job in flight with Cancelled, and every later one until `resume`."""
        with self._lock:
            self._interrupted = True
            if self._active:
                with suppress(OSError):
                    self._active.shutdown(socket.SHUT_RDWR)

    def resume(self) -> None:
        self._interrupted = False

    def raise_if_interrupted(self) -> None:
        if self._interrupted or self._closed:
            raise Cancelled

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.interrupt()
            self._stop_host()

    def _start_host(self) -> socket.socket:
        arguments = (temp_folder(), *self._arguments)
        ours, theirs = socket.socketpair()
        with theirs:
            process = start_child(
                "host",
                str(theirs.fileno()),
                *arguments,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # the terminal's Ctrl-C and Ctrl-Z are the app's alone
            )
        self._host = (process, ours)
        return ours

    def _stop_host(self) -> None:
        """Forget it first, so that a second call, even from a signal handler, has nothing to do."""
        spare, host, self._spare, self._host = self._spare, self._host, None, None
        for end in spare or ():
            end.close()
        if host:
            process, control = host
            control.close()
            process.send_signal(signal.SIGCONT)
            process.wait()


class _Line:
    """A worker's socket. Silence is counted in short waits, so that a pause costs only one."""

    def __init__(self, channel: socket.socket, host: "subprocess.Popen[bytes]") -> None:
        self.patience = _STARTUP_SECONDS
        self._channel, self._host = channel, host
        channel.settimeout(_TICK)

    def send(self, data: bytes) -> None:
        rest = memoryview(data)
        with suppress(OSError):  # reading tells why
            while rest:
                rest = rest[self._patiently(self._channel.send, rest) :]

    def receive(self) -> bytes:
        return self._patiently(self._channel.recv, 2**18)

    def _patiently(self, step: Callable[[Any], T], argument: Any) -> T:
        for _ in range(math.ceil(self.patience / _TICK)):
            try:
                return step(argument)
            except TimeoutError:
                if self._host.poll() is not None:
                    raise ConnectionResetError from None
        raise TimeoutError


def _events(line: _Line) -> Iterator[Event]:
    pending = bytearray()
    while len(pending) < _LINE_BYTES:
        try:
            chunk = line.receive()
        except TimeoutError:
            yield {"event": "hung"}
            return
        except OSError:
            break
        if not chunk:
            break
        pending += chunk
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for text in lines:
                try:
                    event = json.loads(text)
                    kind = event["event"]
                except (ValueError, TypeError, KeyError, RecursionError):
                    continue  # a line cut short by a crash, or a stray write
                yield event
                if kind in ("done", "exit"):
                    return
    yield {"event": "exit", "code": None}
