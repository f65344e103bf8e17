"""Draws the results: the verdict and advice above, and the fixtures with one's detail below."""

from collections.abc import Callable

from rich.text import Text

from workbench.judge.report import Outcome, Verdict
from workbench.judge.rows import Key, Row
from workbench.judge.wording import headline, particulars
from workbench.practice.results import Change, Results, is_users_own
from workbench.tui.lines import TAB, Block, labelled, line, mark, prose, score, spread
from workbench.tui.widgets.pane import RowList, TextPane

_ROOM_FOR_CHANGE = 20  # any narrower, and "just broke" would push out the mark and the name


def verdict(results: Results) -> Text:
    report = results.current
    if results.blocked:
        return line(("! no verdict", "warn"))
    if report is None:
        return line(("edited…" if results.unsaved else "checking…", "muted"))
    if report.verdict is None:
        return line(("fixtures pass, probing…", "muted"))
    fixtures = [row.fixture for row in results.rows if not row.fixture.arguments]
    words, style = score(report.verdict, sum(f.passed for f in fixtures), len(fixtures))
    only = report.fixtures_only and report.verdict is Verdict.SOLVED
    return line((words + ", fixtures only" * only, style))


def advice(results: Results, editing: bool) -> Text:
    """What to do next."""
    report = results.current
    if results.blocked:
        return line((results.blocked, "warn"))
    if report and report.error:
        where = f"Line {report.error.line}: " if report.error.line else ""
        if report.error.message.startswith("TabError"):
            mixed = f"TabError: tabs, shown as {TAB}, are mixed with spaces. Use one kind."
            return line((where + mixed, "bad"))
        return line((f"{where}{report.error.message}", "bad"))
    if report and report.verdict is Verdict.SOLVED:
        keys = "esc, then n for the next case" if editing else "n next case · b debrief"
        return line((" Solved ", "solved"), (f" {headline(report)}. ", "good"), keys)
    if report and results.examined.wrong_turn:
        key = "esc, then w" if editing else "w"
        return line((f"This is the known wrong turn. Press {key} to learn why it fails.", "warn"))
    if report and report.verdict is Verdict.INCOMPLETE:
        return line(
            ("The fixtures pass, but the contract also covers this counterexample.", "warn")
        )
    if report and not editing and any(r.fixture.status is Outcome.TIMEOUT for r in results.rows):
        return line(("A fixture ran out of time. Press t on it to see where.", "warn"))
    if editing:
        return line(("Each pause in typing saves and checks.", "muted"))
    return line(("Repair solve: e opens your editor, i edits here. Saves are checked.", "muted"))


class FixtureList(RowList):
    def __init__(self, results: Results, moved: Callable[[], None]) -> None:
        super().__init__("Fixtures", self._draw_row, moved)
        self._results = results
        self._rows: list[Row] = []
        self._stale = False
        self._awaited: Key | None = None  # the user's inputs run after the verdict, so come late

    @property
    def row(self) -> Row | None:
        return self._rows[self.cursor] if self._rows else None

    @property
    def key(self) -> Key | None:
        return self.row.keys[0] if self.row else None

    def action_move(self, by: int) -> None:
        self._awaited = None
        super().action_move(by)

    def update(self) -> None:
        results = self._results
        self._stale = results.stale and bool(results.rows)
        self.set_titles("Fixtures · stale" if self._stale else "Fixtures")
        if self.row and is_users_own(self.row):
            self._awaited = self.key
        cursor = self.cursor if results.rows is self._rows else results.worth_selecting(self.key)
        if (back := results.position(self._awaited)) is not None:
            cursor, self._awaited = back, None
        self._rows = results.rows
        self.reset(len(self._rows), cursor)

    def _draw_row(self, index: int, width: int) -> Text:
        row = self._rows[index]
        fixture = row.fixture
        change = None if self._stale or width < _ROOM_FOR_CHANGE else self._results.change(row)
        own = is_users_own(row)
        left = line(mark(fixture.status), " ", (fixture.input or "") if own else fixture.label)
        right = (
            line((f"{change} ", "bad" if change is Change.BROKE else "good")) if change else Text()
        )
        whose = "yours" if own else "" if fixture.arguments else f"{row.variants:<5}"
        if (
            not change or left.cell_len + right.cell_len + len(whose) < width
        ):  # the name comes first
            right += line((whose, "muted"))
        text = spread(left, right, width)
        if self._stale:
            text.stylize("muted")
        return text


class Detail(TextPane):
    def update(self, results: Results, row: Row | None) -> None:
        report = results.report
        if results.blocked:
            self.set_titles("No verdict")
            self.show(prose(results.blocked))
        elif report and report.error:
            self.set_titles("The file does not load", "" if results.current else "stale")
            parts = (
                ("error", report.error.message),
                ("at", report.error.traceback),
                ("printed", report.output),
            )
            self.show(labelled((name, value.rstrip()) for name, value in parts if value))
        elif row:
            fixture = row.fixture
            title = fixture.label if fixture.arguments else f"{fixture.label} · {row.variants}"
            self.set_titles(title, "stale" if results.stale else "")
            self.show(self._blocks_for(results, row))

    def _blocks_for(self, results: Results, row: Row) -> list[Block]:
        parts = particulars(row.fixture)
        if results.loaded and results.loaded.output:
            parts.append(("on load", results.loaded.output.rstrip()))
        if row.fixture.status is Outcome.FAILED:  # long values must not push the reason away
            rows = sum(len(value) // max(self.columns - 9, 1) + 1 for _, value in parts[:4])
            parts.sort(key=lambda part: not (part[0] == "differs" and rows > self.size.height))
        return labelled(parts, "muted" if results.stale else "")
