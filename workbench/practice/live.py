"""The live loop: each save is judged, shown, and only then recorded."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial

from workbench.errors import WorkbenchError
from workbench.judge.attempt import Attempt
from workbench.judge.inspection import try_input
from workbench.judge.judge import Judge
from workbench.judge.report import Fixture, Report, Solution, Verdict
from workbench.judge.sandbox import Cancelled
from workbench.practice.runner import Runner
from workbench.practice.solution_file import read_source
from workbench.practice.watching import Seen, Watcher
from workbench.practice.work import Work

_PAINT_SECONDS = 0.03


@dataclass(frozen=True)
class Saved:
    """The file has a new text, and whatever was shown is out of date."""

    solution: Solution


@dataclass(frozen=True)
class Checked:
    """Sent again as the probes and the shrinking finish."""

    report: Report
    seconds: float


@dataclass(frozen=True)
class Examined:
    """What follows a verdict, and never changes it."""

    trials: tuple[Fixture, ...] = ()
    wrong_turn: bool = False


@dataclass(frozen=True)
class Blocked:
    """There can be no verdict."""

    message: str


Update = Saved | Checked | Examined | Blocked


class LiveCheck:
    """`publish` is called from other threads; with an exception, it is a fault of our own."""

    def __init__(
        self,
        work: Work,
        runner: Runner,
        timeout: float,
        publish: Callable[[Update | BaseException], None],
    ) -> None:
        self.work, self.runner, self._publish = work, runner, publish
        self.judge = Judge(work.case, runner.sandbox, timeout)
        self._watcher = Watcher(work.path, self._seen)
        self._latest: Solution | None = None
        self._warned = ""

    @cached_property
    def attempt(self) -> Attempt:
        return Attempt(self.judge)

    def start(self) -> None:
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()
        self._latest = None
        self.runner.now(lambda: None)
        self.judge.close()

    def look(self, *, again: bool = False) -> bool:
        """Check now if the text is new, or with `again` in any case. Returns whether it did."""
        return self._watcher.look(even_if_unchanged=again)

    def _seen(self, seen: Seen) -> None:
        self.judge.interrupt()
        if isinstance(seen, bytes):
            self._latest = solution = Solution(seen, str(self.work.path))
            self._publish(Saved(solution))
            self.runner.now(partial(self._check, solution)).add_done_callback(
                partial(self._finished, solution)
            )
        else:
            self._latest = None
            self.runner.now(lambda: None)
            gone = f"{self.work.path.name} is gone. Save it again, or press x for the starter."
            self._publish(Blocked(str(seen) if seen else gone))

    def _finished(self, solution: Solution, future: Future[None]) -> None:
        if solution is self._latest and not future.cancelled() and (error := future.exception()):
            self._publish(Blocked(str(error)) if isinstance(error, WorkbenchError) else error)

    def _check(self, solution: Solution) -> None:
        started, judge, kept = time.perf_counter(), self.judge, []
        report = judge.run_fixtures(solution)
        if report.verdict is None:
            self._show(report, time.perf_counter() - started)
            with self._aside():
                kept = self.work.counterexamples()
            report = judge.probe(report, kept)
        seconds = time.perf_counter() - started
        if report.verdict is Verdict.SOLVED:  # never announce what a crash could still lose
            self._record(report)
        self._show(report, seconds)
        self.runner.pause(_PAINT_SECONDS)
        judge.sandbox.warm()
        if report.verdict is not Verdict.SOLVED:
            self._record(report)
        judge.prepare()
        if report.verdict is Verdict.INCOMPLETE:
            report = judge.shrink(report, kept)
            with self._aside():
                self.work.keep_counterexample(report)
            self._show(report, seconds)
        if not report.error:
            with self._aside():
                self._examine(report)
        judge.sandbox.warm()

    def _examine(self, report: Report) -> None:
        inputs = self.work.inputs.kept()
        trials = tuple(try_input(self.judge, report.solution, text) for text in inputs)
        if trials and self._latest is report.solution:
            self._publish(Examined(trials))
        if self.attempt.is_repeated_by(report) and self._latest is report.solution:
            self._publish(Examined(trials, wrong_turn=True))

    def _show(self, report: Report, seconds: float) -> None:
        if self._latest is not report.solution:
            raise Cancelled
        if read_source(self.work.path) != report.solution.source:
            self.look(again=True)  # a save that the watcher has not told of yet
            raise Cancelled
        self._publish(Checked(report, seconds))

    def _record(self, report: Report) -> None:
        with self._aside():
            self.work.record(report)
            self._warned = ""

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """Trouble beside the verdict, such as a full disk, is mentioned once and leaves it be."""
        try:
            yield
        except WorkbenchError as error:
            if str(error) != self._warned:
                self._warned = str(error)
                self.work.workspace.warn(self._warned)
