"""What every job needs in a worker: its channel, its clock, and loading a program."""

import binascii
import json
import linecache
import marshal
import os
import site
import sys
from importlib.util import decode_source
from time import monotonic
from types import CodeType, ModuleType
from typing import Any

from workbench.judge.child.clock import Clock, Timeout
from workbench.judge.child.failures import describe
from workbench.judge.child.streams import Output, refuse_breakpoint

_encode = json.JSONEncoder().encode
_RECURSION = sys.getrecursionlimit() + 20  # the judge's own frames cost the solution nothing
_HEARTBEAT = 0.1
_LARGE = 16 * 2**10  # a source of a megabyte can take seconds to compile


class Unloadable(Exception):
    def __init__(self, failure: dict[str, Any]) -> None:
        self.failure = failure


class Runtime:
    def __init__(self, channel: int, job: dict[str, Any]) -> None:
        self.job = job
        self.filename: str = job.get("filename", "")
        self.clock = Clock(job["timeout"], lambda: self.emit("alive"))
        self.output = Output()
        self._channel = channel
        self._pid = os.getpid()
        self._spoke = monotonic()
        self._compiled: dict[tuple[str, bytes], CodeType] = {}
        self.clock.install()
        for give in (site.setquit, site.sethelper, site.setcopyright):
            give()  # `exit`, `help` and the like, as in a plain interpreter
        sys.argv = [self.filename]

    def emit(self, event: str, **fields: object) -> None:
        """Send one JSON line to the app."""
        if os.getpid() != self._pid:  # a copy that the solution forked
            os._exit(0)
        with self.clock:
            line = memoryview((_encode({"event": event, **fields}) + "\n").encode())
            while line:
                line = line[os.write(self._channel, line) :]
            self._spoke = monotonic()

    def heartbeat(self) -> None:
        """Tell the app that the silence so far was not a hang."""
        if monotonic() - self._spoke > _HEARTBEAT:
            self.emit("alive")

    def load(self, source: bytes, filename: str, name: str, n: int = 1) -> ModuleType:
        """Run `source` as a new module, on the clock. Raises Unloadable."""
        self.output.install()
        sys.setrecursionlimit(_RECURSION)
        sys.breakpointhook = (
            (lambda *_, **__: None) if self.job.get("inspect") else refuse_breakpoint
        )
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(N=n, __file__=filename)
        self.clock.install()
        try:
            code = self._compile(source, filename)
            self.heartbeat()
            self.clock.start()
            exec(code, vars(module))
            if self.clock.stop():
                raise Timeout
        except BaseException as error:
            self.clock.stop()
            failure = describe(error, filename, self.clock.limit)
            if isinstance(error, Timeout):
                failure["message"] = f"Loading the file {failure['message']}"
            raise Unloadable(failure) from None
        return module

    def load_solver(self, source: bytes, filename: str, name: str, n: int = 1) -> ModuleType:
        module = self.load(source, filename, name, n)
        if not callable(vars(module).get("solve")):
            raise Unloadable({"message": "The file has no function named solve", "line": None})
        return module

    def load_solution(self, n: int = 1) -> ModuleType:
        return self.load_solver(self.job["source"], self.filename, "solution", n)

    def failure(self, error: BaseException) -> dict[str, Any]:
        return describe(error, self.filename, self.clock.limit)

    def _compile(self, source: bytes, filename: str) -> CodeType:
        if (filename, source) not in self._compiled:
            if b"\0" in source:
                raise SyntaxError("the file holds NUL bytes, as UTF-16 does. Save it as UTF-8")
            try:
                text = decode_source(source)
            except (SyntaxError, UnicodeError, LookupError):
                raise SyntaxError("the file is not UTF-8 text. Save it as UTF-8") from None
            # Tracebacks and pdb quote the text that runs, not whatever is on disk by then.
            lines = [line + "\n" for line in text.split("\n")]
            linecache.cache[filename] = (len(source), None, lines, filename)
            self._compiled[filename, source] = self._code_of(source, filename)
        return self._compiled[filename, source]

    def _code_of(self, source: bytes, filename: str) -> CodeType:
        """A large source is compiled once a run: the app hands the result to the next worker."""
        if len(source) < _LARGE:
            return compile(source, filename, "exec", dont_inherit=True)
        self.emit("busy")
        if packed := self.job.get("compiled", {}).get(filename):
            code: CodeType = marshal.loads(binascii.a2b_base64(packed))
            self.emit("alive")
        else:
            code = compile(source, filename, "exec", dont_inherit=True)
            packed = binascii.b2a_base64(marshal.dumps(code)).decode()
            self.emit("compiled", filename=filename, code=packed if len(packed) < 2**23 else "")
        return code
