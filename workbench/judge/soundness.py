"""Tells a fault of the case from a fault of the solution, before the user is blamed."""

from collections.abc import Sequence

from workbench.errors import CaseError
from workbench.judge import limits
from workbench.judge.fixtures import FixtureRun
from workbench.judge.report import Report, Solution
from workbench.judge.sandbox import Sandbox
from workbench.library.case import Case, Recorded


def require_sound(sandbox: Sandbox, case: Case, timeout: float) -> None:
    """Raises CaseError if no solution could be judged fairly. The message spoils nothing."""
    code = case.code
    timeout = max(timeout, limits.TIMEOUT)
    if code.repair is None:
        starter = FixtureRun(sandbox, code, Solution(code.starter.encode()), timeout).run([1])
        if starter.error:
            raise CaseError(f"its program does not load: {starter.error.message}")
        return
    report = FixtureRun(sandbox, code, Solution(code.repair.encode()), timeout).run()
    if report.error:
        raise CaseError(f"repair.py does not load: {report.error.message}")
    for fixture in report.fixtures:
        if not fixture.passed:
            cause = fixture.error.message if fixture.error else fixture.difference
            where = f"{fixture.label!r} for N = {fixture.variant}"
            raise CaseError(f"repair.py does not pass {where} in checks.py: {cause}")


def disagreements(report: Report, recorded: Sequence[Recorded]) -> list[str]:
    """Where the results for N = 1 differ from those that the archive published."""
    ours = [fixture for fixture in report.fixtures if fixture.variant == 1]
    if [fixture.label for fixture in ours] != [row.label for row in recorded]:
        return ["its fixtures are not the recorded ones"]
    return [
        f"{row.label!r} {fixture.status} here, unlike the recorded result"
        for fixture, row in zip(ours, recorded, strict=True)
        if fixture.passed != row.passed
    ]
