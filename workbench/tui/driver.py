"""Textual's terminal driver, made to bear any bytes, any paste and a terminal that has gone."""

import codecs
import io
import os
import select
import signal
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_TICK_SECONDS = 0.1


class _Output(io.FileIO):
    """After a failed write Textual's writer thread would die, and the app wait on it for ever."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


class TerminalDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assert self._file
        output = io.BufferedWriter(_Output(self._file.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(output, self._file.encoding, "backslashreplace")

    def run_input_thread(self) -> None:
        """Textual's own fails on a byte that is not UTF-8, and spins once the terminal has gone."""
        parser, decode = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set():
            if self._has_input(_TICK_SECONDS):
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGHUP)  # not every shell passes it on
                    return
                if text := decode(data):  # to the parser, no text means the end
                    for message in parser.feed(text):
                        self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _has_input(self, seconds: float) -> bool:
        return bool(select.select([self.fileno], [], [], seconds)[0])

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""
