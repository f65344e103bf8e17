"""A report as plain text and as JSON."""

from typing import Any

from workbench.cli.output import say
from workbench.model.case import Case
from workbench.model.report import Failure, Outcome, Report, Result, Verdict
from workbench.model.rows import rows_of
from workbench.present.wording import MARKS, headline, particulars
from workbench.text import one_line

_DETAILED = 8
_VALUE_CHARS = 1_000


def as_json(case: Case, report: Report) -> dict[str, Any]:
    found = report.probing.counterexample
    keys = ("input", "expected", "actual", "error", "difference", "output", "traceback")
    probe = {key: fixture_json(found)[key] if found else None for key in keys}
    return {
        "case": case.id,
        "verdict": report.verdict,
        "fixtures_only": report.fixtures_only,
        "error": _failure(report.error),
        "fixtures": [fixture_json(fixture) for fixture in report.fixtures],
        "probe": {"status": report.probing.status, **probe, "count": report.probing.count},
        "output": report.output,
    }


def fixture_json(fixture: Result) -> dict[str, Any]:
    keys = ("variant", "index", "label", "status", "input", "expected", "actual", "difference")
    return {key: getattr(fixture, key) for key in keys} | {
        "error": _failure(fixture.error),
        "output": fixture.output,
        "traceback": fixture.error.traceback if fixture.error else "",
    }


def say_verdict(case: Case, report: Report) -> None:
    colour = "green" if report.verdict is Verdict.SOLVED else "red"
    say(f"{case.id}  {report.verdict}: {headline(report)}", colour, bold=True)


def say_report(case: Case, report: Report) -> None:
    say_verdict(case, report)
    if report.error:
        say(report.error.message)
        say(report.error.traceback) if report.error.traceback else None
    rows = rows_of(report.fixtures) if report.verdict is Verdict.FAILING else []
    detailed: set[str] = set()
    for row in rows:
        fixture = row.result
        line = f"{MARKS[fixture.status]} {one_line(fixture.label)}  {row.variants}"
        say(
            line + ("  skipped" if fixture.status is Outcome.SKIPPED else ""),
            "green" if fixture.passed else None,
        )
        explained = fixture.status in (Outcome.PASSED, Outcome.SKIPPED) or fixture.label in detailed
        if not explained and len(detailed) < _DETAILED:
            detailed.add(fixture.label)
            _say_particulars(fixture)
    if found := report.probing.counterexample:
        say(f"{MARKS[found.status]} {found.label}")
        _say_particulars(found)


def _say_particulars(fixture: Result) -> None:
    for name, value in particulars(fixture):
        text = value if len(value) <= _VALUE_CHARS else f"{value[:_VALUE_CHARS]}… (--json has more)"
        say(f"    {name:<9} " + text.replace("\n", "\n" + " " * 14))


def _failure(failure: Failure | None) -> dict[str, Any] | None:
    return {"message": failure.message, "line": failure.line} if failure else None
