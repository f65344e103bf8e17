"""Runs guarded fixture code against a solution, a variant at a time.

A span is one guarded check, or one call of `solve` outside any check. Spans are numbered as
they start, which names the same piece of work when a variant is replayed, traced or debugged.
"""

import contextvars
import marshal
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType, ModuleType
from typing import Any, TypeVar

from workbench.judge import limits
from workbench.judge.child.calls import SHOWN, Call, LooseCalls
from workbench.judge.child.clock import Timeout
from workbench.judge.child.difference import difference
from workbench.judge.child.observers import LOADING, Observer
from workbench.judge.child.runtime import Runtime, Unloadable
from workbench.judge.child.sharing import SharedNames, Solve
from workbench.judge.child.streams import Breakpoint
from workbench.judge.child.values import cut, show, show_call

T = TypeVar("T")

_NOTHING: Any = object()
_OURS = os.path.dirname(__file__)


class _Skip(BaseException):
    """Leaves a fixture that is not to run."""


@dataclass
class _Fixture:
    span: int
    label: str
    expect: Callable[[], Any] | None = None
    calls: list[str] = field(default_factory=list)
    actual: Any = _NOTHING
    expected: Any = _NOTHING
    passed: bool = False
    skipping: bool = False


def run_variants(runtime: Runtime, observer: Observer) -> None:
    strikes, slow = runtime.job["strikes"], runtime.job["slow"]
    for n in runtime.job["variants"]:
        runtime.emit("variant", n=n)
        variant = Variant(runtime, observer, n, strikes, {label for label, m in slow if m < n})
        # A context of its own, so that one variant's decimal settings do not reach the next.
        if not contextvars.Context().run(variant.run):
            return
        strikes, slow = variant.strikes, slow | {(label, n) for label in variant.timed_out}


class Variant:
    """The object that guarded fixture code knows as `__guard__`."""

    def __init__(self, runtime: Runtime, observer: Observer, n: int, strikes: int, slow: set[str]):
        self.strikes = strikes
        self.timed_out: set[str] = set()
        self._runtime, self._clock, self._job = runtime, runtime.clock, runtime.job
        self._observer, self._n, self._slow = observer, n, slow
        self._skip, self._swallow = self._job["replay"].get(n, ((), ()))
        self._spans = self._rows = 0
        self._open: list[_Fixture] = []
        self._loose = LooseCalls()
        self._in_solve = self._called = False
        self._let_through: tuple[BaseException, int, dict[str, Any]] | None = None
        self._observations: list[dict[str, Any]] = []

    def run(self) -> bool:
        """Whether the next variant may follow in this process."""
        runtime = self._runtime
        try:
            scope = self._load()
        except Unloadable as error:
            runtime.emit("unloadable", error=error.failure, output=runtime.output.take())
            return False
        runtime.emit("loaded", output=runtime.output.take(), **self._observer.seen([LOADING]))
        try:
            self._clock.start()
            exec(marshal.loads(self._job["checks"]), scope)
            self._clock.stop()
        except _Skip:
            self._clock.stop()
        except BaseException as error:
            self._clock.stop()
            if self._let_through and self._let_through[0] is error:
                runtime.emit("escaped", index=self._let_through[1], row=self._let_through[2])
                return False
            self._loose.recent[:-1] = []
            row = self._row(_Fixture(-1, "fixture code"), error, isinstance(error, Timeout))
            involved = self._called or self._job["shared"] or row["error"]["line"]
            self._send(row | {"blameless": not involved})
        runtime.emit("ended")
        return True

    def _load(self) -> dict[str, Any]:
        self._observer.enter(LOADING)
        solution = vars(self._runtime.load_solution(self._n))
        self._observer.leave(LOADING)
        # A repair may drop a helper or a constant that the fixtures use. They get the starter's.
        if missing := self._job["starter_names"] - solution.keys():
            starter = vars(
                self._runtime.load(self._job["starter"], "<starter>", "starter", self._n)
            )
            solution.update({name: starter[name] for name in missing & starter.keys()})
        main = sys.modules["__main__"] = ModuleType("__main__")
        scope = vars(main)
        self.sync = SharedNames(self._job["shared"], scope, solution).sync
        scope.update(N=self._n, solve=Solve(solution, self._solve), check=self.check)
        scope.update(observations=self._observations, __guard__=self)
        self.sync()
        return scope

    def __call__(self, text: str, expect: Callable[[], Any] | None) -> "Variant":
        self._open.append(_Fixture(self._next_span(), text, expect))
        return self

    def __enter__(self) -> None:
        self._observer.enter(self._open[-1].span)
        self._clock.start()

    def label(self, label: T) -> T:
        """Called with the label, before the rest of the check is evaluated."""
        fixture = self._open[-1]
        fixture.label = _text(label)
        self._runtime.emit("open", span=fixture.span, label=fixture.label)
        fixture.skipping = fixture.label in self._slow or self.strikes >= limits.STRIKES
        # Where `solve` is the only way in, the skip waits for its call, and so learns the input.
        if fixture.span in self._skip or (fixture.skipping and self._job["shared"]):
            raise _Skip
        return label

    def inline(self, text: str, expect: Callable[[], Any] | None, check: Callable[[], Any]) -> None:
        """Guards a check that is part of a larger expression."""
        with self(text, expect):
            check()

    def check(self, label: Any, actual: Any, expected: Any) -> None:
        if not self._open:  # called under another name, so nothing guarded its arguments
            self.inline("", None, lambda: self.check(self.label(label), actual, expected))
            return
        fixture = self._open[-1]
        if fixture.skipping:
            raise _Skip
        fixture.label, fixture.actual, fixture.expected = _text(label), actual, expected
        fixture.passed = bool(actual == expected)
        entry = {"check": label, "actual": actual, "expected": expected, "passed": fixture.passed}
        self._observations.append(entry)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        late = self._clock.stop()
        fixture = self._open[-1]
        self._observer.leave(fixture.span)
        self._runtime.heartbeat()
        theirs = error is not None and not (late or isinstance(error, _Skip | Timeout | Breakpoint))
        if error and theirs and fixture.span not in self._swallow and self._may_be_caught():
            # If nothing catches it after all, the app replays the variant and we swallow it.
            self._let_through = (error, self._rows, self._row(fixture, error, late))
            self._runtime.emit("closed")
        else:
            theirs = False
            self._ask_expected(fixture)
            self._send(self._row(fixture, error, late))
        self._open.pop()
        if self._rows >= limits.FIXTURES_PER_VARIANT:
            raise OverflowError(f"a variant may have {limits.FIXTURES_PER_VARIANT:,} fixtures")
        self._clock.start()
        return not theirs

    def _solve(self, solve: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        self._called = True
        self.sync()
        try:
            if self._in_solve:  # through a callback of the fixture code
                return solve(*args, **kwargs)
            if not self._open:
                return self._solve_loose(solve, args, kwargs)
            fixture = self._open[-1]
            if len(fixture.calls) < SHOWN:
                fixture.calls.append(self._announce(args, kwargs))
            elif len(fixture.calls) == SHOWN:
                fixture.calls.append("…")
            if fixture.skipping:
                raise _Skip
            return solve(*args, **kwargs)
        finally:
            self.sync()

    def _solve_loose(self, solve: Callable[..., T], args: tuple[Any, ...], kwargs: Any) -> T:
        if self.strikes >= limits.STRIKES:
            raise _Skip
        span = self._next_span()
        if span > limits.FIXTURES_PER_VARIANT:  # no new time for each call of an endless loop
            return solve(*args, **kwargs)
        call = Call(span, self._announce(args, kwargs, span))
        self._loose.begin(call)
        self._observer.enter(span)
        self._clock.start()
        self._in_solve = True
        try:
            result = solve(*args, **kwargs)
        finally:
            self._in_solve = False
            late = self._clock.stop()
            self._observer.leave(span)
            call.output = self._runtime.output.take()
            self._clock.start()
        if late:
            raise Timeout
        self._loose.end(call, result)
        return result

    def _announce(self, args: tuple[Any, ...], kwargs: Any, span: int | None = None) -> str:
        with self._clock:
            text = show_call(args, kwargs)
            self._runtime.emit("call", text=text, span=span)
        return text

    def _next_span(self) -> int:
        self._spans += 1
        return self._spans

    def _may_be_caught(self) -> bool:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code is not Variant.run.__code__:
            name = frame.f_code.co_filename
            plain = (
                name == self._job["checks_name"] and frame.f_lineno not in self._job["protected"]
            )
            if not (plain or name.startswith(_OURS)):
                return True
            frame = frame.f_back
        return False

    def _ask_expected(self, fixture: _Fixture) -> None:
        """A check that ended early never reached its expected value."""
        if fixture.expected is _NOTHING and fixture.expect:
            self._clock.start()
            try:
                fixture.expected = fixture.expect()
            except BaseException:
                pass  # it stays unknown
            finally:
                self._clock.stop()

    def _row(self, fixture: _Fixture, error: BaseException | None, late: bool) -> dict[str, Any]:
        status, failure = "passed" if fixture.passed else "failed", None
        if isinstance(error, _Skip):
            status = "skipped"
        elif late or isinstance(error, Timeout):
            status = "timeout"
            failure = self._runtime.failure(error if isinstance(error, Timeout) else Timeout())
        elif error is not None:
            status, failure = "error", self._runtime.failure(error)
        loose = []
        if fixture.calls:
            self._loose.pass_over()
        else:
            loose = self._loose.behind(fixture.actual)
        spans = [*(call.span for call in loose), fixture.span]
        printed = "".join(call.output for call in loose) + self._runtime.output.take()
        return {
            "label": fixture.label,
            "status": status,
            "input": "\n".join(fixture.calls or [call.text for call in loose]) or None,
            "expected": None if fixture.expected is _NOTHING else show(fixture.expected),
            "actual": None if fixture.actual is _NOTHING else show(fixture.actual),
            "difference": difference(fixture.actual, fixture.expected)
            if status == "failed"
            else None,
            "error": failure,
            "output": cut(printed, limits.TEXT_CHARS + 20),
            "spans": spans,
            **self._observer.seen(spans),
        }

    def _send(self, row: dict[str, Any]) -> None:
        if row["status"] == "timeout":
            self.strikes += 1
            self.timed_out.add(row["label"])
        self._rows += 1
        self._runtime.emit("row", **row)
        self._observer.judged(row)


def _text(label: object) -> str:
    return cut(label, 500) if isinstance(label, str) else show(label, 500)
