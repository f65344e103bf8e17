"""The list of fixtures, and the detail of the one under its cursor."""

from collections.abc import Callable

from rich.text import Text

from workbench.model.report import Outcome, Role
from workbench.model.rows import Key, Row
from workbench.present.bench_state import BenchState, Change
from workbench.present.wording import particulars
from workbench.tui.lines import Block, labelled, line, mark, prose, spread
from workbench.tui.widgets.pane import RowList, TextPane

_ROOM_FOR_CHANGE = 20  # any narrower, and "just broke" would push out the mark and the name


class FixtureList(RowList):
    NOUN = "Fixtures"

    def __init__(self, state: BenchState, moved: Callable[[], None]) -> None:
        super().__init__(self.NOUN, self._draw_row, moved)
        self._state = state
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
        state = self._state
        self._stale = state.stale and bool(state.rows)
        self.set_titles(self.NOUN + " · stale" * self._stale)
        if self.row and self.row.result.role is Role.TRIAL:
            self._awaited = self.key
        cursor = self.cursor if state.rows is self._rows else state.worth_selecting(self.key)
        if (back := state.position(self._awaited)) is not None:
            cursor, self._awaited = back, None
        self._rows = state.rows
        self.reset(len(self._rows), cursor)

    def _draw_row(self, index: int, width: int) -> Text:
        row = self._rows[index]
        fixture = row.result
        change = None if self._stale or width < _ROOM_FOR_CHANGE else self._state.change(row)
        own = fixture.role is Role.TRIAL
        left = line(mark(fixture.status), " ", (fixture.input or "") if own else fixture.label)
        right = (
            line((f"{change} ", "bad" if change is Change.BROKE else "good")) if change else Text()
        )
        whose = "yours" if own else f"{row.variants:<5}" * (fixture.role is Role.FIXTURE)
        if (
            not change or left.cell_len + right.cell_len + len(whose) < width
        ):  # the name comes first
            right += line((whose, "muted"))
        text = spread(left, right, width)
        if self._stale:
            text.stylize("muted")
        return text


class Detail(TextPane):
    def update(self, state: BenchState, row: Row | None) -> None:
        report = state.report
        if state.blocked:
            self.set_titles("No verdict")
            self.show(prose(state.blocked))
        elif report and report.error:
            self.set_titles("The file does not load", "" if state.current else "stale")
            parts = (
                ("error", report.error.message),
                ("at", report.error.traceback),
                ("printed", report.output),
            )
            self.show(labelled((name, value.rstrip()) for name, value in parts if value))
        elif row:
            fixture = row.result
            title = fixture.label + f" · {row.variants}" * (fixture.role is Role.FIXTURE)
            self.set_titles(title, "stale" if state.stale else "")
            self.show(self._blocks_for(state, row))

    def _blocks_for(self, state: BenchState, row: Row) -> list[Block]:
        parts = particulars(row.result)
        if state.loaded and state.loaded.output:
            parts.append(("on load", state.loaded.output.rstrip()))
        if row.result.status is Outcome.FAILED:  # long values must not push the reason away
            rows = sum(len(value) // max(self.columns - 9, 1) + 1 for _, value in parts[:4])
            parts.sort(key=lambda part: not (part[0] == "differs" and rows > self.size.height))
        return labelled(parts, "muted" if state.stale else "")
