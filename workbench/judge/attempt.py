"""How a case's unsuccessful fix behaves, and whether a solution has taken the same turn."""

import ast
import warnings
from collections.abc import Iterable
from functools import cached_property

from workbench.judge.judge import Judge
from workbench.judge.report import Fixture, Report, Solution, Verdict


class Attempt:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._code = judge.case.code

    @cached_property
    def report(self) -> Report | None:
        """Its results on the fixtures."""
        if self._code.attempt is None:
            return None
        return self._judge.run_fixtures(Solution(self._code.attempt.encode()))

    @cached_property
    def counterexample(self) -> Fixture | None:
        """The smallest probe that it fails. This may have to wait for the probes."""
        if self.report is None or self._code.probes is None:
            return None
        return self._judge.replay(self.report.solution, self._judge.probes()).counterexample

    def is_repeated_by(self, report: Report) -> bool:
        """Whether a changed, unsolved solution gives exactly the same results."""
        if report.verdict not in (Verdict.FAILING, Verdict.INCOMPLETE):
            return False
        if _same_program(report.solution.source, self._code.starter) or self.report is None:
            return False
        if _results(report.fixtures) != _results(self.report.fixtures):
            return False
        if not (known := self.counterexample) or not known.arguments:
            return True
        probe = self._judge.answers([known.arguments])
        theirs = self._judge.replay(report.solution, probe).counterexample
        return theirs is not None and _results([theirs]) == _results([known])


def _results(fixtures: Iterable[Fixture]) -> list[tuple[object, ...]]:
    return [fixture.look for fixture in fixtures]


def _same_program(solution: bytes, starter: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(solution)) == ast.dump(ast.parse(starter))
    except (SyntaxError, RecursionError, MemoryError):
        return False
