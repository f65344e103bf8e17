"""The screen on which a case is worked: contract, code and live results."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual import work
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.signal import Signal
from textual.timer import Timer

from workbench.errors import WorkbenchError
from workbench.judge.report import Verdict
from workbench.library.case import Origin
from workbench.practice.live import Checked, LiveCheck, Saved, Update
from workbench.practice.reach import LinesRun, Reach, lines_run
from workbench.practice.results import Results
from workbench.practice.work import Work
from workbench.tui import lines
from workbench.tui.lines import Part, line
from workbench.tui.screens.base import Page
from workbench.tui.widgets.bars import Bar, KeyBar
from workbench.tui.widgets.code import CodePane
from workbench.tui.widgets.pane import TextPane
from workbench.tui.widgets.results import Detail, FixtureList, advice, verdict

if TYPE_CHECKING:
    from workbench.tui.widgets.editor import Editor

# Painting "checking" would delay a quick verdict by a frame, so it waits to see if one comes.
_QUICK_SECONDS = 0.08
_FRAME_SECONDS = 0.02
_REACH: dict[Reach | None, Part] = {
    Reach.ONLY_FAILING: ("✗", "bad"),
    Reach.NONE: ("○", "warn"),
    None: " ",
}


@dataclass
class Updated(Message):
    update: Update | BaseException


class LiveBench(Page[None]):
    """Shows what the live loop finds. `Bench` adds the keys."""

    AUTO_FOCUS = "FixtureList"

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.work, self.results = work, Results()
        self.drawn: Signal[None] = Signal(self, "drawn")
        """Published when new results are on screen, for a trace above to follow."""
        self.editor: Editor | None = None
        self.showing_lines = self.debriefed = False
        self.fixtures, self.code = FixtureList(self.results, self._follow_cursor), CodePane()
        self._top, self._advice, self._detail = Bar(id="top"), Bar(), Detail()
        self._contract = TextPane("Contract", id="contract")
        self._waiting: Timer | None = None
        self._lines_run: LinesRun | None = None

    def compose(self) -> ComposeResult:
        yield from (self._top, self._advice)
        yield Container(self._contract, self.code, self.fixtures, self._detail, id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        case, app = self.work.case, self.workbench
        related = app.workspace.catalog.related(case) if case.origin is Origin.IMPORTED else []
        others = lines.section("Related cases", lines.case_list(related))
        self._contract.show([*lines.contract(case), *others, *lines.background(case)])
        self._loop = asyncio.get_running_loop()
        self.live = LiveCheck(self.work, app.runner, app.timeout, self._publish)
        self.live.start()
        self.draw()

    def on_unmount(self) -> None:
        if self.editor:
            self.editor.save()
        self.live.stop()

    def on_updated(self, message: Updated) -> None:
        if isinstance(update := message.update, BaseException):
            raise update
        self.results.apply(update)
        if isinstance(update, Saved):
            self._lines_run = None
            self._waiting = self._waiting or self.set_timer(_QUICK_SECONDS, self.draw)
        elif not (self._waiting and isinstance(update, Checked) and update.report.verdict is None):
            self.draw()

    def _follow_cursor(self) -> None:
        self._detail.update(self.results, self.fixtures.row)
        self._mark_code()
        self.refresh_bindings()

    @property
    def solved(self) -> bool:
        return bool(self.results.current and self.results.current.verdict is Verdict.SOLVED)

    def draw(self) -> None:
        """The verdict first. The code and the rest follow in the next frame."""
        if self._waiting:
            self._waiting.stop()
            self._waiting = None
        case, results = self.work.case, self.results
        results.unsaved = bool(self.editor and self.editor.unsaved)
        self._top.show(line((case.id, "heading"), "  ", (case.title, "bold")), verdict(results))
        self._advice.show(advice(results, editing=bool(self.editor)))
        self.fixtures.update()
        self._detail.update(results, self.fixtures.row)
        # Not `call_after_refresh`, which can come before the panes have asked to be painted.
        self.set_timer(_FRAME_SECONDS, self._draw_the_rest)
        self.drawn.publish(None)

    def _publish(self, update: Update | BaseException) -> None:
        # Through the loop even from its own thread, or this would overtake an earlier update.
        with suppress(RuntimeError):  # the app has ended
            self._loop.call_soon_threadsafe(self.post_message, Updated(update))

    def _draw_the_rest(self) -> None:
        results = self.results
        if results.solution and not self._waiting:
            self.code.show(results.solution.source)
        self._mark_code()
        with suppress(WorkbenchError):  # the live loop reports a progress file that is unusable
            self.debriefed = self.work.entry.debriefed
        self.refresh_bindings()
        if self.editor:
            with self.reporting():
                self.editor.follow_disk()
        if self.showing_lines and not results.stale:
            self._find_lines_run()

    def _mark_code(self) -> None:
        report, row, run = self.results.current, self.fixtures.row, self._lines_run
        marks: dict[int, list[Part]] = {}
        note = f"checked in {self.results.seconds:.2f} s" if report else "watching"
        if self.showing_lines:
            note = "┃ this fixture  ✗ only failing ones  ○ none"
            if run and row:
                ran = run.of(row.fixture)
                for n in ran | run.reach.keys():
                    marks[n] = [("┃", "accent") if n in ran else " ", _REACH[run.reach.get(n)]]
        failure = report and (report.error or (row and row.fixture.error))
        at_fault = failure.line if failure else None
        if at_fault:
            marks.setdefault(at_fault, [("!", "bad")])
        self.code.set_titles(f"{self.work.path.parent.name}/{self.work.path.name}", note)
        self.code.mark(marks, at_fault)

    @work(exclusive=True, group="lines")
    async def _find_lines_run(self) -> None:
        report, trials = self.results.current, self.results.examined.trials
        if report and report.verdict:
            with self.reporting():
                run = await self.in_background(lambda: lines_run(self.live.judge, report, trials))
                if report is self.results.current:
                    self._lines_run = run
                    self._mark_code()
