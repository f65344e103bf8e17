"""Steps forwards and backwards through one fixture."""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from workbench.debugger import trace as tracing
from workbench.debugger.child.tracer import Step
from workbench.debugger.trace import Trace
from workbench.errors import WorkbenchError
from workbench.model import limits
from workbench.model.report import Role, Target
from workbench.model.rows import Key
from workbench.present.trace_wording import trace_ending
from workbench.tui.lines import Block, line, prose, section
from workbench.tui.live_case import LiveCase
from workbench.tui.screens.base import Page
from workbench.tui.widgets.bars import Bar, KeyBar
from workbench.tui.widgets.code import CodePane
from workbench.tui.widgets.pane import TextPane

_PRINTED_LINES = 50
_FAR = 10**9


def _stepping(key: str, others: str, by: int, name: str, tooltip: str) -> list[Binding]:
    """These come before the panes' own keys, which leaves them the page keys to scroll with."""
    return [
        Binding(keys, f"step({by})", name, show=keys == key, priority=True, tooltip=tooltip)
        for keys in (key, others)
    ]


class TraceScreen(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *_stepping("left", "up,k", -1, "Back", "One step backwards"),
        *_stepping("right", "down,j", 1, "Step", "One step forwards"),
        *_stepping("g", "home", -_FAR, "Start", "To the start"),
        *_stepping("G", "end", _FAR, "End", "To the end"),
        Binding("v", "visit(1)", "Next visit", tooltip="To the next visit of this line"),
        Binding("V", "visit(-1)", "To the previous visit of this line", show=False),
        Binding("escape", "dismiss", "Bench", tooltip="Back to the bench"),
    ]

    def __init__(self, live: LiveCase, target: Target, key: Key | None) -> None:
        super().__init__()
        self._live, self._target, self._key = live, target, key
        self._trace: Trace | None = None
        self._changes: list[list[str]] = []
        self._at = 0
        self._stale = ""
        self._top, self._news = Bar(id="top"), Bar(line(("Tracing…", "muted")))
        self._code, self._locals, self._stack = CodePane(), TextPane(), TextPane("Calls")

    def compose(self) -> ComposeResult:
        yield from (self._top, self._news)
        yield Container(self._code, self._locals, self._stack, id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        self._live.drawn.subscribe(self, lambda _: self._follow_save())
        self._record()

    def action_step(self, by: int) -> None:
        if self._trace:
            self._at = max(0, min(self._at + by, len(self._trace.steps) - 1))
            self._draw(self._trace)

    def action_visit(self, direction: int) -> None:
        if not (self._trace and (steps := self._trace.steps)):
            return
        file, here = steps[self._at].file, steps[self._at].line
        for at in range(self._at + direction, len(steps) if direction > 0 else -1, direction):
            if (steps[at].file, steps[at].line, steps[at].kind) == (file, here, "line"):
                self.action_step(at - self._at)
                return
        when = "again" if direction > 0 else "before this"
        self._news.show(line((f"Line {here} does not run {when}.", "warn")))

    def _follow_save(self) -> None:
        state, target = self._live.state, self._target
        report = state.current
        if report is None or report.error:
            cause = (
                report.error.message if report and report.error else state.blocked or "checking…"
            )
            self._mark_stale(cause)
        elif report.solution is not target.solution:
            if target.result.role is not Role.FIXTURE:  # stay with this input, even once it passes
                self._target = target._replace(solution=report.solution)
            elif renewed := state.target(self._key):
                self._target = renewed
            else:
                self._mark_stale("its fixture no longer runs")
                return
            self._mark_stale("tracing again…")
            self._record()

    def _mark_stale(self, cause: str) -> None:
        self._stale = f"This trace is stale: {cause}"
        self._news.show(line((self._stale, "warn")))

    @work(exclusive=True)
    async def _record(self) -> None:
        target, harness = self._target, self._live.harness
        try:
            trace = await self._live.context.in_background(lambda: tracing.trace(harness, target))
        except WorkbenchError as error:
            self._mark_stale(str(error))
            return
        self._trace, self._changes = trace, trace.changes()
        if trace.solution is self._live.state.solution:
            self._stale = ""
        self.action_step(0)

    def _draw(self, trace: Trace) -> None:
        title = line(("Trace", "heading"), "  ", (self._target.result.label, "bold"))
        if not trace.steps:
            self._top.show(title)
            self._news.show(line(f"No line of your file ran. {trace_ending(trace)}"))
            return
        step, last = trace.steps[self._at], self._at == len(trace.steps) - 1
        cut = (
            f", cut at {limits.TRACE_STEPS:,} lines" if trace.truncated and not trace.result else ""
        )
        self._top.show(title, line(f"step {self._at + 1:,} of {len(trace.steps):,}", (cut, "warn")))
        news = (trace_ending(trace), "bold") if last else _event(step)
        self._news.show(line((self._stale, "warn") if self._stale else news))
        self._code.show(trace.solution, step.file)
        self._code.set_titles(step.file or self._target.result.input or self._target.result.label)
        self._code.mark({step.line: [("▸", "heading")]}, step.line)
        self._locals.set_titles(f"Locals of {step.function}", "* just changed")
        self._locals.show(self._local_blocks(step), keep_place=True)
        if changed := self._changes[self._at]:
            first = list(step.locals).index(changed[-1])
            self._locals.bring_into_view(self._locals.row_of(first), margin=1)
        self._stack.show(self._stack_blocks(trace, step))

    def _local_blocks(self, step: Step) -> list[Block]:
        blocks = []
        for name, value in step.locals.items():
            style = "changed" if name in self._changes[self._at] else ""
            blocks.append(
                Block(line((f"{name} = {value}", style)), line(("* " if style else "  ", style)))
            )
        return blocks

    def _stack_blocks(self, trace: Trace, step: Step) -> list[Block]:
        calls = [Block(line(name, (f"  line {at}", "muted"))) for name, at in step.stack[::-1][:4]]
        if step.depth > len(calls):
            calls += prose(f"and {step.depth - len(calls):,} more", "muted")
        printed = "".join(s.printed for s in trace.steps[: self._at + 1]).rstrip("\n").split("\n")
        shown = "\n".join(
            printed[-min(_PRINTED_LINES, max(self._stack.size.height - len(calls) - 1, 1)) :]
        )
        return [*calls, *section("Printed so far", prose(shown))]


def _event(step: Step) -> tuple[str, str]:
    if step.kind == "line":
        return f"Line {step.line} is about to run.", "muted"
    if step.kind == "return":
        return f"{step.function} returns {step.outcome}", "good"
    return f"{step.function} raises {step.outcome}", "bad"
