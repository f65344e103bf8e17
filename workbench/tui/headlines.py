"""The two lines at the top of the bench: the verdict, and what to do next."""

from rich.text import Text

from workbench.model.case import Kind
from workbench.model.report import VEILED, Outcome, Role, Verdict
from workbench.present.bench_state import BenchState
from workbench.present.wording import SOLVE_STANDS, TERMS, headline
from workbench.tui.lines import line, score
from workbench.tui.listings import TAB


def verdict(state: BenchState) -> Text:
    report = state.current
    if state.blocked:
        return line(("! no verdict", "warn"))
    if report is None:
        return line(("edited…" if state.unsaved else "checking…", "muted"))
    if report.verdict is None:
        return line(
            (
                "tests pass, hidden ones…"
                if report.solution.is_folder
                else "fixtures pass, probing…",
                "muted",
            )
        )
    fixtures = [row.result for row in state.rows if row.result.role is Role.FIXTURE]
    words, style = score(report.verdict, sum(f.passed for f in fixtures), len(fixtures))
    only = report.fixtures_only and report.verdict is Verdict.SOLVED
    return line((words + ", fixtures only" * only, style))


def advice(state: BenchState, kind: Kind, *, editing: bool, solved_before: bool) -> Text:
    """What to do next."""
    report = state.current
    if state.blocked:
        return line((state.blocked, "warn"))
    if report and report.error:
        where = (
            f"{report.error.at}: ".replace("line", "Line", kind is Kind.FUNCTION)
            if report.error.at
            else ""
        )
        if report.error.message.startswith("TabError"):
            mixed = f"TabError: tabs, shown as {TAB}, are mixed with spaces. Use one kind."
            return line((where + mixed, "bad"))
        return line((f"{where}{report.error.message}", "bad"))
    if report and report.verdict is Verdict.SOLVED:
        keys = "esc, then n for the next case" if editing else "n next case · b debrief"
        return line((" Solved ", "solved"), (f" {headline(report)}. ", "good"), keys)
    if report and report.notes:
        return line((report.notes[0], "warn"))
    if report and report.verdict is Verdict.INCOMPLETE and solved_before:
        return line((SOLVE_STANDS, "warn"))
    if report and state.examined.wrong_turn:
        key = "esc, then w" if editing else "w"
        return line((f"This is the known wrong turn. Press {key} to learn why it fails.", "warn"))
    if report and report.verdict is Verdict.INCOMPLETE and kind is Kind.PROJECT and not editing:
        if state.rows[0].result is VEILED:
            return line(("The bug is still there. Reproduce it first: a adds a test.", "warn"))
        return line(("The tests that you can see pass, but a hidden one does not.", "warn"))
    if report and report.verdict is Verdict.INCOMPLETE and kind is Kind.FUNCTION:
        return line(
            ("The fixtures pass, but the contract also covers this counterexample.", "warn")
        )
    if report and not editing and any(r.result.status is Outcome.TIMEOUT for r in state.rows):
        noun = TERMS[kind].fixture
        return line((f"A {noun} ran out of time. Press t on it to see where.", "warn"))
    if editing:
        return line(("Each pause in typing saves and checks.", "muted"))
    if kind is Kind.PROJECT:
        return line(
            ("Find the bug: [ ] follow the traceback, e edits. Saves are checked.", "muted")
        )
    return line(("Repair solve: e opens your editor, i edits here. Saves are checked.", "muted"))
