"""Tells a fault of the case from a fault of the solution, before the user is blamed."""

import ast
import json
from collections.abc import Sequence
from typing import Any

from workbench.errors import CaseError
from workbench.judge import limits, versions
from workbench.judge.fixtures import FixtureRun
from workbench.judge.report import Fixture, Outcome, Report, Solution
from workbench.judge.sandbox import Sandbox
from workbench.library.case import VARIANTS, Case, Recorded
from workbench.library.cut import needs_python

_UNKNOWN = object()


def require_sound(sandbox: Sandbox, case: Case, timeout: float) -> None:
    """Raises CaseError if no solution could be judged fairly. The message spoils nothing."""
    code = case.code
    timeout = max(timeout, limits.TIMEOUT)
    if code.repair is None:
        _require_runnable(sandbox, case, timeout)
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
    if (pairs := _paired(report, recorded)) is None:
        return ["its fixtures are not the recorded ones"]
    return [words for fixture, row in pairs if (words := _disagreement(fixture, row))]


def _require_runnable(sandbox: Sandbox, case: Case, timeout: float) -> None:
    code = case.code
    starter = Solution(code.starter.encode())
    if len(starter.source) > limits.SOLUTION_BYTES:
        size = limits.SOLUTION_BYTES // 2**20
        raise CaseError(f"its starter is over the limit of {size} MiB for a solution")
    python = code.python if versions.is_foreign(code) else None
    if python and (name := versions.missing_name(sandbox, code)):
        raise needs_python(python, f"it uses {name}")
    try:
        report = FixtureRun(sandbox, code, starter, timeout).run(VARIANTS if python else [1])
    except CaseError as error:
        if python and versions.is_telltale(str(error)):
            raise needs_python(python, str(error)) from error
        raise
    if python and (sign := _sign_of_version(sandbox, case, report, timeout)):
        raise needs_python(python, sign)
    if report.error:
        published = " (it was published for Python {}.{})".format(*python) if python else ""
        raise CaseError(f"its program does not load{published}: {report.error.message}")


def _sign_of_version(sandbox: Sandbox, case: Case, report: Report, timeout: float) -> str | None:
    for failure in (report.error, *(fixture.error for fixture in report.fixtures)):
        if failure and versions.is_telltale(failure.message):
            return failure.message
    for fixture, row in _paired(report, case.recorded_starter) or ():
        if fixture.status in (Outcome.TIMEOUT, Outcome.SKIPPED):
            continue
        # A list or a dict was recorded as the program left it, which may not be as it was checked.
        settled = not any(isinstance(_literal(v), list | dict) for v in (row.actual, row.expected))
        if (settled or fixture.passed != row.passed) and (words := _disagreement(fixture, row)):
            return f"{words}; or else the record was changed"
    return versions.other_sum(sandbox, case.code, report, timeout)


def _paired(report: Report, recorded: Sequence[Recorded]) -> list[tuple[Fixture, Recorded]] | None:
    ours = [fixture for fixture in report.fixtures if fixture.variant == 1]
    if [fixture.label for fixture in ours] != [row.label for row in recorded]:
        return None
    return list(zip(ours, recorded, strict=True))


def _disagreement(fixture: Fixture, row: Recorded) -> str | None:
    if fixture.passed != row.passed or fixture.error:
        return f"{row.label!r} {fixture.status} here, unlike the recorded result"
    if row.passed and _literal(row.actual) != _literal(row.expected):
        return None  # changed between the check and the program's report
    for verb, ours, theirs in (
        ("gives", fixture.actual, row.actual),
        ("expects", fixture.expected, row.expected),
    ):
        here, there = _through_json(ours or ""), _literal(theirs)
        if here is not _UNKNOWN and there is not _UNKNOWN and here != there:
            return f"{row.label!r} {verb} {ours:.80} here, and {theirs:.80} was recorded"
    return None


def _literal(text: str) -> Any:
    """Unknown for nan, for an object, and for a value that was cut."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _UNKNOWN


def _through_json(text: str) -> Any:
    try:
        return json.loads(json.dumps(_literal(text)))
    except (TypeError, ValueError):
        return _UNKNOWN
