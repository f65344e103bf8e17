"""Textual's terminal driver, made to bear any bytes, any paste and a terminal that has gone."""

import codecs
import io
import os
import select
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from textual import events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

_TICK_SECONDS = 0.1
_BURST_SECONDS = 0.01  # no two keys are typed, or repeat, this quickly


class _Output(io.FileIO):
    """After a failed write Textual's writer thread would die, and the app wait on it for ever."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


class _Parser(XTermParser):
    """Textual's own takes an ESC inside a paste for keys, and sends those ahead of the paste."""

    _recent = ""
    _paste: list[str] | None = None

    def feed(self, data: str) -> Iterator[Message]:
        for character in data:
            self._recent = (self._recent + character)[-len(BRACKETED_PASTE_END) :]
            if self._paste is None:
                yield from super().feed(character)
                self._paste = [] if self._recent == BRACKETED_PASTE_START else None
            else:
                self._paste.append(character)
                if self._recent == BRACKETED_PASTE_END:
                    text, self._paste = "".join(self._paste).removesuffix(self._recent), None
                    yield from super().feed(text.replace("\x1b", r"\x1b") + self._recent)


class TerminalDriver(LinuxDriver):
    """Keys that arrive in one burst share one `time`, by which the editor tells a paste."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assert self._file
        output = io.BufferedWriter(_Output(self._file.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(output, self._file.encoding, "backslashreplace")

    def run_input_thread(self) -> None:
        """Textual's own fails on a byte that is not UTF-8, and spins once the terminal has gone."""
        parser, decode = _Parser(), codecs.getincrementaldecoder("utf-8")("replace").decode
        burst = None
        while not self.exit_event.is_set():
            if not self._has_input(_BURST_SECONDS if burst else _TICK_SECONDS):
                burst = None
            else:
                burst = burst or time.monotonic()
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGHUP)  # not every shell passes it on
                    return
                for message in parser.feed(decode(data)):
                    if isinstance(message, events.Key):
                        message.time = burst
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _has_input(self, seconds: float) -> bool:
        return bool(select.select([self.fileno], [], [], seconds)[0])

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""
