"""An event loop on a fake clock, for tests that must not wait."""

import asyncio
import selectors
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Deadlock(Exception):
    """The program would never have finished."""


class _FakeTime(selectors.SelectSelector):
    """A loop asks its selector to block until the next timer. This one moves the clock instead."""

    def __init__(self, max_turns: int) -> None:
        super().__init__()
        self.now = 0.0
        self._max_turns = max_turns
        self._turns = 0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise self._deadlock("every task is waiting and no timer is set")
        self._turns += 1
        if self._turns > self._max_turns:
            self._turns = 0  # The loop needs a few more to cancel what is left.
            raise self._deadlock(f"not finished after {self._max_turns} turns of the loop")
        self.now += timeout
        return []

    def _deadlock(self, problem: str) -> Deadlock:
        waits = sorted(_awaiting(task) for task in asyncio.all_tasks())
        return Deadlock("\n  ".join([f"at {self.now:g} s, {problem}:", *waits]))


class _FakeLoop(asyncio.SelectorEventLoop):
    def __init__(self, max_turns: int) -> None:
        self._fake = _FakeTime(max_turns)
        super().__init__(self._fake)

    def time(self) -> float:
        return self._fake.now


def _awaiting(task: asyncio.Task[Any]) -> str:
    """The chain of coroutines in which a task is suspended, outermost first."""
    names = []
    link: Any = task.get_coro()
    while hasattr(link, "cr_code"):
        names.append(link.cr_code.co_name)
        link = link.cr_await
    return " > ".join(names)


def run(main: Coroutine[Any, Any, T], *, max_turns: int = 100_000) -> T:
    """Like `asyncio.run`, but time passes only when every task is waiting for it."""
    with asyncio.Runner(loop_factory=lambda: _FakeLoop(max_turns)) as runner:
        return runner.run(main)


def now() -> float:
    """The time on the running loop's clock."""
    return asyncio.get_running_loop().time()
