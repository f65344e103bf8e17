"""Which of a solution's lines the fixtures run."""

from dataclasses import dataclass
from enum import Enum

from workbench.judge.inspection import body_lines, try_input, unloadable
from workbench.judge.judge import Judge
from workbench.judge.report import Fixture, Outcome, Report


class Reach(Enum):
    ONLY_FAILING = "only failing fixtures"
    NONE = "no fixture"


@dataclass(frozen=True)
class LinesRun:
    fixtures: tuple[Fixture, ...]
    reach: dict[int, Reach]

    def of(self, chosen: Fixture) -> frozenset[int]:
        where = (chosen.variant, chosen.index, chosen.arguments)
        same = (f for f in self.fixtures if (f.variant, f.index, f.arguments) == where)
        return next((fixture.lines for fixture in same), frozenset())


def lines_run(judge: Judge, report: Report, trials: tuple[Fixture, ...]) -> LinesRun:
    """The counterexample counts as a failing fixture; the user's own inputs count as neither."""
    traced = judge.run_fixtures(report.solution, lines=True)
    if traced.error:
        raise unloadable(traced.error)
    found = report.probing.counterexample
    counter, own = (
        [
            try_input(judge, report.solution, f.arguments, lines=True)
            for f in some
            if f and f.arguments
        ]
        for some in ([found], trials)
    )
    judged = [f for f in (*traced.fixtures, *counter) if f.status is not Outcome.SKIPPED]
    passing = traced.lines.union(*(f.lines for f in judged if f.passed))
    failing = frozenset[int]().union(*(f.lines for f in judged if not f.passed))
    reach = {
        line: Reach.ONLY_FAILING if line in failing else Reach.NONE
        for line in body_lines(report.solution.source) - passing
    }
    return LinesRun((*judged, *own), reach)
