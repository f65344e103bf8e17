"""Notices each new state of a solution, however an editor saves it."""

import threading
import time
from collections.abc import Callable
from itertools import cycle

import watchfiles

from workbench.errors import WorkbenchError
from workbench.model.snapshot import Snapshot
from workbench.workspace.solution_file import SolutionFile
from workbench.workspace.solution_folder import SolutionFolder

_STEP_MS = 7  # a save waits half of this on average, and each step costs a little while idle
_POLL_MS = 250  # the file's own bytes are compared this often, in case no event comes
_SETTLE_STEPS = 20  # of 10 ms, for a file that is empty or gone in the middle of a save

Seen = Snapshot | None | WorkbenchError
"""The solution, None if there is none, or why it cannot be read."""


class _Pace:
    """A stop event that does watchfiles' sleeping for it, on every other turn of its loop.

    It needs two turns to hand over an event, and its own `step` would sleep on both.
    """

    def __init__(self, stop: threading.Event) -> None:
        self._stop, self._sleeps = stop, cycle((True, False))

    def is_set(self) -> bool:
        if next(self._sleeps):
            time.sleep(_STEP_MS / 1000)
        return self._stop.is_set()


class Watcher:
    def __init__(
        self, stored: SolutionFile | SolutionFolder, changed: Callable[[Seen], None]
    ) -> None:
        self._stored, self._changed = stored, changed
        self._last: Snapshot | str | None = "nothing yet"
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
                if not self._may_be_half_saved(seen) or self._stop.wait(0.01):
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
            return self._stored.read()
        except WorkbenchError as error:
            return error

    def _may_be_half_saved(self, seen: Seen) -> bool:
        """Whether a file has just gone or become empty."""
        if isinstance(seen, WorkbenchError) or not isinstance(self._last, Snapshot):
            return seen is None and self._last is not None
        files = seen.files if seen else {}
        return any(data and not files.get(name) for name, data in self._last.files.items())

    def _watch(self) -> None:
        while not self._stop.is_set():
            self.look()
            try:
                self._follow_events()
            except (OSError, RuntimeError):  # no folder just now, or no inotify watches left
                self._stop.wait(_POLL_MS / 1000)

    def _follow_events(self) -> None:
        for events in watchfiles.watch(
            *(folders := self._stored.folders),
            watch_filter=None,
            recursive=False,
            force_polling=False,  # or it polls on WSL2, where events do come, and sooner
            step=0,
            debounce=50,
            rust_timeout=_POLL_MS,
            yield_on_timeout=True,
            stop_event=_Pace(self._stop),
        ):
            if (
                (self.look() and not events)
                or self._last is None
                or self._stored.folders != folders
            ):
                self._stop.wait(0 if self._last else _POLL_MS / 1000)
                return  # a watch goes silent when its folder is made again, so start a new one
