"""Notices each new text of one file, however an editor saves it."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

import watchfiles

from workbench.errors import WorkbenchError
from workbench.practice.solution_file import read_source

_STEP_MS = 4  # how long events must stay quiet; the default of 50 costs 76 ms a save
_POLL_MS = 250  # the file's own bytes are compared this often, in case no event comes
_SETTLE_STEPS = 20  # of 10 ms, for a file that is empty or gone in the middle of a save

Seen = bytes | None | WorkbenchError
"""The file's bytes, None if there is no file, or why it cannot be read."""


class Watcher:
    def __init__(self, path: Path, changed: Callable[[Seen], None]) -> None:
        self._path, self._changed = path, changed
        self._last: bytes | str | None = "nothing yet"
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()

    def look(self, *, even_if_unchanged: bool = False) -> bool:
        """Report the file if it differs from what was last reported. Any thread may ask."""
        with self._lock:
            seen = self._read()
            for _ in range(_SETTLE_STEPS):
                if seen or seen == self._last or self._stop.wait(0.01):
                    break
                seen = self._read()
            state = str(seen) if isinstance(seen, WorkbenchError) else seen
            if self._stop.is_set() or (state == self._last and not even_if_unchanged):
                return False
            self._last = state
            self._changed(seen)
            return True

    def _read(self) -> Seen:
        try:
            return read_source(self._path)
        except WorkbenchError as error:
            return error

    def _watch(self) -> None:
        while not self._stop.is_set():
            self.look()
            try:
                self._follow_events()
            except (OSError, RuntimeError):  # no folder just now, or no inotify watches left
                self._stop.wait(_POLL_MS / 1000)

    def _follow_events(self) -> None:
        # Folders, because a watch on the file itself dies at the first save by rename.
        for events in watchfiles.watch(
            *{self._path.parent, Path(os.path.realpath(self._path)).parent},
            watch_filter=None,
            recursive=False,
            force_polling=False,  # or it polls on WSL2, where events do come, and sooner
            step=_STEP_MS,
            debounce=50,
            rust_timeout=_POLL_MS,
            yield_on_timeout=True,
            stop_event=self._stop,
        ):
            if (self.look() and not events) or self._last is None:
                self._stop.wait(0 if self._last else _POLL_MS / 1000)
                return  # a watch goes silent when its folder is made again, so start a new one
