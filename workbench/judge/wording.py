"""The words for a result, so that the commands and the screens say the same."""

from workbench.judge import limits
from workbench.judge.inspection import Trace
from workbench.judge.report import Fixture, Outcome, Report, Verdict
from workbench.judge.rows import tally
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


def particulars(fixture: Fixture) -> list[tuple[str, str]]:
    """What there is to say about a fixture, each part under a short name."""
    error = fixture.error
    skipped = "not run, after an earlier timeout or crash"
    parts = (
        ("input", fixture.input),
        ("expected", fixture.expected),
        ("actual", fixture.actual),
        ("differs", fixture.difference),
        (
            "skipped",
            skipped if fixture.status is Outcome.SKIPPED and not fixture.arguments else None,
        ),
        ("timeout" if fixture.status is Outcome.TIMEOUT else "error", error and error.message),
        ("at", error and error.traceback),
        ("printed", fixture.output.rstrip("\n")),
    )
    return [(name, value) for name, value in parts if value]


def trace_ending(trace: Trace) -> str:
    if trace.result is None:
        cut = f"Cut after {limits.TRACE_STEPS:,} steps. Is a loop making no progress?"
        return cut if trace.truncated else "The fixture code did not reach this fixture."
    result = trace.result
    if result.error:
        return f"Ends with {'a timeout: it ' if trace.truncated else ''}{result.error.message}"
    if result.expected in (None, "None") and result.arguments:
        return f"Ends with {result.actual}"
    return f"Ends with {result.actual}, " + (
        "as expected" if result.passed else f"expected {result.expected}"
    )
