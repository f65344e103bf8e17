"""The words for a result, so that the commands and the screens say the same."""

from workbench.model.report import Outcome, Report, Result, Role, Verdict
from workbench.model.rows import tally
from workbench.present.folding import fold
from workbench.text import count

MARKS = {
    Outcome.PASSED: "✓",
    Outcome.FAILED: "✗",
    Outcome.ERROR: "!",
    Outcome.TIMEOUT: "∞",
    Outcome.SKIPPED: "-",
}


def headline(report: Report) -> str:
    if report.error:
        return "the file does not load"
    passed, total = tally(report)
    if report.verdict is Verdict.INCOMPLETE:
        return "the fixtures pass, but another input does not"
    if report.verdict is Verdict.SOLVED:
        if report.fixtures_only:
            return f"all {total} pass (fixtures only)"
        return f"{count(total, 'fixture')} and {count(report.probing.count, 'probe')} pass"
    return f"{passed} of {total} pass"


def particulars(fixture: Result) -> list[tuple[str, str]]:
    """What there is to say about a fixture, each part under a short name."""
    error = fixture.error
    skipped = "not run, after an earlier timeout or crash"
    parts = (
        *(
            (
                name,
                getattr(fixture, name)
                if fixture.role is Role.FIXTURE
                else fold(getattr(fixture, name)),
            )
            for name in ("input", "expected", "actual")
        ),
        ("note", fixture.note),
        ("differs", fixture.difference),
        (
            "skipped",
            skipped if fixture.status is Outcome.SKIPPED and fixture.role is Role.FIXTURE else None,
        ),
        ("timeout" if fixture.status is Outcome.TIMEOUT else "error", error and error.message),
        ("at", error and error.traceback),
        ("printed", fixture.output.rstrip("\n")),
    )
    return [(name, value) for name, value in parts if value]
