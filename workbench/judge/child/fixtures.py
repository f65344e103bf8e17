"""Runs guarded fixture code against a solution, a variant at a time.

A span is one guarded check, or one call of `solve` outside any check. Spans are numbered as
they start, which names the same piece of work when a variant is replayed, traced or debugged.
"""

import contextvars
import marshal
import os
import sys
from collections.abc import Callable, Mapping
from threading import get_ident
from types import FrameType, ModuleType
from typing import Any, TypeVar

from workbench.judge import limits
from workbench.judge.child.calls import SHOWN, Call, LooseCalls
from workbench.judge.child.clock import Timeout
from workbench.judge.child.observers import LOADING, Observer
from workbench.judge.child.results import NOTHING, Observations, Running, Skip, label_text
from workbench.judge.child.runtime import Runtime, Unloadable
from workbench.judge.child.sharing import SharedNames, Solve, lend_missing
from workbench.judge.child.streams import Breakpoint
from workbench.judge.child.values import show_call

T = TypeVar("T")

_OURS = os.path.dirname(__file__)
_OUTSIDE = "fixture code"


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
        self._spans = self._checks = self._rows = 0
        self._open: list[Running] = []
        self._loose = LooseCalls()
        self._in_solve = self._called = self._failed = False
        self._let_through: tuple[BaseException, int, dict[str, Any]] | None = None
        self._observations = Observations(self._observe)
        self._thread = get_ident()
        self._exit: SystemExit | None = None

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
        except Skip:
            self._clock.stop()
        except BaseException as error:
            self._clock.stop()
            if self._let_through and self._let_through[0] is error:
                runtime.emit("escaped", index=self._let_through[1], row=self._let_through[2])
                return False
            if not self._is_closing(error):
                row = self._outside(error)
                involved = self._called or self._job["shared"] or row["error"]["line"]
                self._send(row | {"blameless": not involved})
        runtime.emit("ended")
        return True

    def _is_closing(self, error: BaseException) -> bool:
        """Whether this is a published program's own exit, with a code that its results explain."""
        if not isinstance(error, SystemExit) or error is self._exit or not self._rows:
            return False
        explained = not error.code or self._failed
        return explained and not self._runtime.failure(error)["line"]

    def _load(self) -> dict[str, Any]:
        self._observer.enter(LOADING)
        solution = vars(self._runtime.load_solution(self._n))
        self._observer.leave(LOADING)
        lend_missing(self._runtime, solution, self._n)
        main = sys.modules["__main__"] = ModuleType("__main__")
        scope = vars(main)
        scope.update(N=self._n, solve=Solve(solution, self._solve), check=self.check)
        scope.update(observations=self._observations, __guard__=self, __file__="checks.py")
        self.sync = SharedNames(self._job["shared"], scope, solution).sync
        return scope

    def __call__(self, text: str, expect: Callable[[], Any] | None) -> "Variant":
        self._checks += 1
        if self._checks > (most := self._job["most"]):
            self._send(self._outside(OverflowError(f"a variant may have {most:,} fixtures")))
            self._runtime.emit("ended")
            os._exit(0)  # an endless loop might catch any exception
        self._open.append(Running(self._next_span(), text, expect))
        return self

    def __enter__(self) -> None:
        self._observer.enter(self._open[-1].span)
        self._clock.start()

    def label(self, label: T) -> T:
        """Called with the label, before the rest of the check is evaluated."""
        fixture = self._open[-1]
        fixture.label = label_text(label)
        self._runtime.emit("open", span=fixture.span, label=fixture.label)
        fixture.skipping = fixture.label in self._slow or self.strikes >= limits.STRIKES
        # Where `solve` is the only way in, the skip waits for its call, and so learns the input.
        if fixture.span in self._skip or (fixture.skipping and self._job["shared"]):
            raise Skip
        return label

    def inline(self, text: str, expect: Callable[[], Any] | None, check: Callable[[], Any]) -> Any:
        """Guards a check that is part of a larger expression."""
        with self(text, expect):
            return check()

    @staticmethod
    def itself(value: object) -> object:
        """The solution's own `solve` for its stand-in, where identity is compared."""
        return value.__wrapped__ if isinstance(value, Solve) else value

    def check(self, label: Any, actual: Any, expected: Any) -> None:
        if not self._open:  # called under another name, so nothing guarded its arguments
            self.inline("", None, lambda: self.check(self.label(label), actual, expected))
            return
        if self._open[-1].passed is None:  # to be shown even if comparing them fails
            self._open[-1].actual, self._open[-1].expected = actual, expected
        entry = {"check": label, "actual": actual, "expected": expected}
        self._observations.append(entry | {"passed": actual == expected})

    def _observe(self, entry: Mapping[str, Any]) -> None:
        if not self._open:
            with self("", None):
                self.label(entry["check"])
                self._observe(entry)
            return
        fixture = self._open[-1]
        if fixture.skipping:
            fixture.actual = NOTHING
            raise Skip
        if fixture.passed is not None:  # one call gave several results
            with self._clock:
                self._send(self._row(fixture, None, False))
                self._runtime.emit("open", span=fixture.span, label=fixture.label)
        fixture.label = label_text(entry["check"])
        fixture.actual, fixture.expected = entry["actual"], entry["expected"]
        fixture.passed = bool(entry["passed"])

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        late = self._clock.stop()
        fixture = self._open[-1]
        error = fixture.interruption or error
        self._observer.leave(fixture.span)
        self._runtime.heartbeat()
        theirs = error is not None and not (late or isinstance(error, Skip | Timeout | Breakpoint))
        if error and theirs and fixture.span not in self._swallow and self._may_be_caught():
            # If nothing catches it after all, the app replays the variant and we swallow it.
            self._let_through = (error, self._rows, self._row(fixture, error, late))
            self._runtime.emit("closed")
        elif fixture.passed is None and error is None and not (late or fixture.skipping):
            self._runtime.emit("closed")  # a `check` of the program's own recorded nothing
        else:
            theirs = False
            self._ask_expected(fixture)
            self._send(self._row(fixture, error, late))
        self._open.pop()
        self._clock.start()
        return not theirs

    def _solve(self, solve: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        self._called = True
        self.sync()
        try:
            # Through a callback or a thread of the fixture code, it is part of the work under way.
            if self._in_solve or get_ident() != self._thread:
                return solve(*args, **kwargs)
            if not self._open:
                return self._solve_loose(solve, args, kwargs)
            fixture = self._open[-1]
            if len(fixture.calls) < SHOWN:
                fixture.calls.append(self._announce(args, kwargs))
            elif len(fixture.calls) == SHOWN:
                fixture.calls.append("…")
            if fixture.skipping:
                raise Skip
            return solve(*args, **kwargs)
        except SystemExit as error:
            self._exit = error
            raise
        except Breakpoint as error:
            for fixture in self._open[-1:]:
                fixture.interruption = error
            raise
        finally:
            self.sync()

    def _solve_loose(self, solve: Callable[..., T], args: tuple[Any, ...], kwargs: Any) -> T:
        if self.strikes >= limits.STRIKES:
            raise Skip
        span = self._next_span()
        if span > self._job["most"]:  # no new time for each call of an endless loop
            return solve(*args, **kwargs)
        call = Call(span, self._announce(args, kwargs, span))
        self._loose.begin(call)
        self._observer.enter(span)
        self._clock.start()
        self._in_solve = True
        stop: BaseException | None = None
        try:
            result = solve(*args, **kwargs)
        except (Timeout, Breakpoint) as error:
            stop = error
        finally:
            self._in_solve = False
            late = self._clock.stop()
            self._observer.leave(span)
            call.output = self._runtime.output.take()
            self._runtime.heartbeat()
            self._clock.start()
            # Reported here, or a bare `except` in the fixture code could make a pass of a hang.
            if stop or late:
                with self._clock:
                    self._send(self._outside(stop or Timeout()))
                raise Skip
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

    def _ask_expected(self, fixture: Running) -> None:
        """A check that ended early never reached its expected value."""
        if fixture.expected is NOTHING and fixture.expect:
            self._clock.start()
            try:
                fixture.expected = fixture.expect()
            except BaseException:
                pass  # it stays unknown
            finally:
                self._clock.stop()

    def _row(self, fixture: Running, error: BaseException | None, late: bool) -> dict[str, Any]:
        loose = []
        if fixture.calls:
            self._loose.pass_over()
        else:
            loose = self._loose.behind(fixture.actual)
        row = fixture.row(self._runtime, loose, error, late)
        return row | self._observer.seen(row["spans"])

    def _outside(self, error: BaseException) -> dict[str, Any]:
        self._loose.recent[:-1] = []
        return self._row(Running(-1, _OUTSIDE), error, isinstance(error, Timeout))

    def _send(self, row: dict[str, Any]) -> None:
        if row["status"] == "timeout":
            self.strikes += 1
            self.timed_out.add(row["label"])
        self._rows += 1
        self._failed |= row["status"] != "passed"
        self._runtime.emit("row", **row)
        self._observer.judged(row)
