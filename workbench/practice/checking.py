"""Judges the user's solution and records what comes of it, for a command or the screens alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from workbench.errors import WorkbenchError
from workbench.judge.judge import Judge
from workbench.model.report import Report, Verdict
from workbench.model.snapshot import Snapshot
from workbench.workspace.work import Work


class Checking:
    """Trouble beside the verdict, such as a full disk, goes to `trouble` and leaves it be."""

    def __init__(self, work: Work, judge: Judge, trouble: Callable[[str], None]) -> None:
        self._work, self._judge, self._trouble = work, judge, trouble

    def check(self, solution: Snapshot, show: Callable[[Report], None] | None = None) -> Report:
        """With nothing to `show` it on as it goes, this is a check that the user asked for."""
        kept, recorded = [], False
        with self.aside():
            kept = self._work.counterexamples()
        for report in self._judge.stages(solution, kept):
            solved = report.verdict is Verdict.SOLVED
            if show and not solved:
                show(report)
            if report.verdict and not recorded:
                recorded = True
                with self.aside():
                    self._work.record(report, asked=not show)
            if show and solved:  # never announce what a crash could still lose
                show(report)
        with self.aside():
            self._work.keep_counterexample(report)
        return report

    @contextmanager
    def aside(self) -> Iterator[None]:
        try:
            yield
        except WorkbenchError as error:
            self._trouble(str(error))
