"""The bench's panes: the contract, the code, the fixtures, and the detail of one."""

from collections.abc import Callable

from textual import work
from textual.app import ComposeResult
from textual.containers import Container

from workbench.debugger.reach import LinesRun, Reach, lines_run
from workbench.errors import WorkbenchError
from workbench.model.case import Origin
from workbench.model.report import Report
from workbench.tui import lines
from workbench.tui.lines import Part
from workbench.tui.live_case import LiveCase
from workbench.tui.widgets.code import CodePane
from workbench.tui.widgets.fixture_panes import Detail, FixtureList
from workbench.tui.widgets.pane import TextPane

_REACH: dict[Reach | None, Part] = {
    Reach.ONLY_FAILING: ("✗", "bad"),
    Reach.NONE: ("○", "warn"),
    None: " ",
}


class BenchPanes(Container):
    def __init__(self, live: LiveCase, moved: Callable[[], None]) -> None:
        super().__init__(id="panes")
        self._live, self._state, self._moved = live, live.state, moved
        self.showing_lines = False
        self.fixtures, self.code = FixtureList(live.state, self._follow_cursor), CodePane()
        self._detail = Detail()
        self._lines_run: tuple[Report, LinesRun] | None = None

    def compose(self) -> ComposeResult:
        case, catalog = self._live.work.case, self._live.context.workspace.catalog
        related = catalog.related(case) if case.origin is Origin.IMPORTED else []
        others = lines.section("Related cases", lines.case_list(related))
        blocks = [*lines.contract(case), *others, *lines.background(case)]
        yield from (TextPane("Contract", blocks, id="contract"), self.code)
        yield from (self.fixtures, self._detail)

    def draw_results(self) -> None:
        self.fixtures.update()
        self._detail.update(self._state, self.fixtures.row)

    def draw_code(self) -> None:
        if self._state.solution and not self._live.awaits_verdict:
            self.code.show(self._state.solution)
        self._mark_code()
        if self.showing_lines and not self._state.stale:
            self._find_lines_run()

    def _follow_cursor(self) -> None:
        self._detail.update(self._state, self.fixtures.row)
        self._mark_code()
        self._moved()

    def _mark_code(self) -> None:
        report, row, path = self._state.current, self.fixtures.row, self._live.work.path
        marks: dict[int, list[Part]] = {}
        note = f"checked in {self._state.seconds:.2f} s" if report else "watching"
        if self.showing_lines:
            note = "┃ this fixture  ✗ only failing ones  ○ none"
            if row and self._lines_run and self._lines_run[0].solution is self._state.solution:
                ran, reach = self._lines_run[1].of(row.result), self._lines_run[1].reach
                for at in ran | reach.keys():
                    marks[at.line] = [("┃", "accent") if at in ran else " ", _REACH[reach.get(at)]]
        failure = report and (report.error or (row and row.result.error))
        at_fault = failure.line if failure else None
        if at_fault:
            marks.setdefault(at_fault, [("!", "bad")])
        self.code.set_titles(f"{path.parent.name}/{path.name}", note)
        self.code.mark(marks, at_fault)

    @work(exclusive=True)
    async def _find_lines_run(self) -> None:
        live, report, trials = self._live, self._state.current, self._state.examined.trials
        if report and report.verdict:
            try:
                run = await live.context.in_background(
                    lambda: lines_run(live.harness, report, trials)
                )
            except WorkbenchError as error:
                self.notify(str(error), severity="warning")
            else:
                self._lines_run = (report, run)
                self._mark_code()
