"""The bench's keys: editing, help, and the tools that open on demand."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType

from workbench.errors import WorkbenchError
from workbench.judge import inspection
from workbench.judge.inspection import Target
from workbench.practice.editors import find_editor
from workbench.practice.hints import ATTEMPT
from workbench.practice.progress import Status
from workbench.practice.results import is_users_own
from workbench.practice.solution_file import for_display, read_source, without_header
from workbench.text import visible
from workbench.tui.lines import contract
from workbench.tui.screens.base import NEXT
from workbench.tui.screens.debrief import Debrief
from workbench.tui.screens.hints import Hints, WrongTurn
from workbench.tui.screens.history import HistoryScreen
from workbench.tui.screens.live_bench import LiveBench
from workbench.tui.screens.notices import Confirm, Notice
from workbench.tui.screens.trace import TraceScreen
from workbench.tui.screens.trial import Trial
from workbench.tui.signals import keyboard_lent

_SECOND_TERMINAL = (
    "The checks ran when you came back. To watch them as you save, edit the file in a second "
    "terminal (y shows its path), or run the workbench inside tmux."
)


class Bench(LiveBench):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "delete", "forget", "Remove", key_display="del", tooltip="Remove this input of yours"
        ),
        replace(NEXT, action="next_case"),
        Binding("b", "debrief", "Debrief", tooltip="Compare your repair with ours"),
        Binding("w", "wrong_turn", "Why", tooltip="Explain why this known wrong turn fails"),
        Binding("e", "editor", "Editor", tooltip="Open the file in $VISUAL or $EDITOR"),
        Binding("i", "edit", "Edit here", priority=True, tooltip="Edit the file in place"),
        Binding("c", "show('code')", "Code", tooltip="Show the code in the contract's place"),
        Binding("c", "show('contract')", "Contract", tooltip="Show the contract again"),
        Binding("h", "hints", "Hint", tooltip="Get help, one step at a time"),
        Binding("t", "trace", "Trace", tooltip="Step forwards and backwards through this fixture"),
        Binding("l", "lines", "Lines", tooltip="Mark the lines that the fixtures run"),
        Binding("d", "debug", "pdb", tooltip="Open pdb on this fixture"),
        Binding("a", "trial", "Try input", tooltip="Try an input of your own"),
        Binding("v", "history", "History", tooltip="Compare and restore earlier versions"),
        Binding("x", "reset", "Reset", tooltip="Go back to the starter, keeping the old text"),
        replace(NEXT, show=False),
        Binding("r", "rerun", "Run the checks again", show=False),
        Binding("y", "copy_path", "Show and copy the file's path", show=False),
        Binding("m", "app.map", "Show your failure map", show=False),
        Binding("escape", "stop_editing", "Done", tooltip="Save and leave the editor"),
        Binding("escape", "back", "Cases", tooltip="Back to the list of cases"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.editor or action == "stop_editing":
            return bool(self.editor) and action == "stop_editing"
        row, results = self.fixtures.row, self.results
        hidden = "contract" if self.has_class("-code") or self.has_class("-short") else "code"
        inspectable = bool(row and not results.stale)
        return {
            "next_case": self.solved,
            "debrief": self.solved or self.debriefed,
            "wrong_turn": results.examined.wrong_turn,
            "forget": bool(row and is_users_own(row)),
            "show": parameters == (hidden,) and not self.has_class("-wide"),
            "trace": inspectable,
            "debug": inspectable,
            "trial": inspectable,
            "lines": inspectable or self.showing_lines,
        }.get(action, True)

    def action_back(self) -> None:
        self.workbench.show_browser(self.work.case.id)

    async def action_next_case(self) -> None:
        await self.run_action("app.next_case")

    def action_show(self, pane: str) -> None:
        if self.has_class("-short"):
            self.app.push_screen(Notice("Contract", contract(self.work.case)))
            return
        self.minimize()
        self.set_class(pane == "code", "-code")
        self.set_focus(self.fixtures)
        self.refresh_bindings()

    def action_lines(self) -> None:
        self.showing_lines = not self.showing_lines
        self.add_class("-code")
        self.set_class(self.showing_lines, "-lines")
        self.draw()

    def action_rerun(self) -> None:
        self.live.look(again=True)

    def action_copy_path(self) -> None:
        self.app.copy_to_clipboard(visible(str(self.work.path)))
        self.workbench.tell(f"Asked the terminal to copy this path:\n{self.work.path}", seconds=15)

    def action_editor(self) -> None:
        editor, path, app = find_editor(), self.work.path, self.workbench
        if editor.has_window:
            editor.open_beside(path, app.warn)
            app.tell(f"Opened in {editor.name}. Every save is checked.")
            return
        panes, case_id = app.editor_panes, self.work.case.id
        editor = editor.at_line(without_header(for_display(read_source(path) or b""))[0] + 1)
        panes[case_id] = editor.open_in_split(path, app.size.width, panes.get(case_id))
        if panes[case_id] is None:
            self._lend_terminal(lambda: editor.run(path))
            if not app.workspace.settings.get("second_terminal_tip"):
                app.workspace.settings.set("second_terminal_tip", "shown")
                app.tell(_SECOND_TERMINAL, seconds=8)

    async def action_edit(self) -> None:
        from workbench.tui.widgets.editor import Editor  # tree-sitter loads only when wanted

        self.minimize()
        self.editor = editor = Editor(self.work)
        self.add_class("-editing", "-code")
        await self.query_one("#panes").mount(editor, after=self.code)
        self.set_focus(editor)
        self.draw()

    def on_text_area_changed(self) -> None:
        if self.results.unsaved != bool(self.editor and self.editor.unsaved):
            self.draw()

    def on_editor_saved(self) -> None:
        if not self.live.look():
            self.call_later(self.draw)

    def action_stop_editing(self) -> None:
        self.leave_editor(lambda: None)

    def leave_editor(self, then: Callable[[], object]) -> None:
        """Typing that cannot be saved is dropped only if the user says so."""

        def leave(agreed: bool | None = True) -> None:
            if agreed:
                if editor := self.editor:
                    self.editor = None
                    self.set_focus(self.fixtures)
                    editor.remove()
                    self.remove_class("-editing")
                    self.live.look()
                    self.call_later(self.draw)  # after the news of that save
                then()

        if self.editor is None or self.editor.save():
            leave()
        elif not isinstance(self.app.screen, Confirm):
            self.app.push_screen(Confirm("Your last changes cannot be saved. Drop them?"), leave)

    def action_reset(self) -> None:
        def reset(agreed: bool | None) -> None:
            if agreed:
                with self.reporting():
                    self.work.reset()
                    self.results.forget()
                    self.debriefed = False
                    self.live.look(again=True)
                    self.workbench.tell("Back at the starter. Press v to restore the old text.")

        question = "Go back to the starter? Your present text stays in the history (v)."
        self.app.push_screen(Confirm(question), reset)

    def action_hints(self) -> None:
        self.app.push_screen(Hints(self.live))

    def action_wrong_turn(self) -> None:
        def explain(agreed: bool | None) -> None:
            if agreed:
                with self.reporting():
                    self.work.take_help(ATTEMPT)
                    self.app.push_screen(WrongTurn(self.live))

        entry = self.work.entry
        if entry.status is Status.SOLVED or ATTEMPT in entry.help_taken:
            explain(True)
        else:
            self.app.push_screen(Confirm("Show why this fix fails? It counts as help."), explain)

    def action_debrief(self) -> None:
        self.app.push_screen(Debrief(self.work))

    def action_history(self) -> None:
        self.app.push_screen(HistoryScreen(self.work))

    def action_trace(self) -> None:
        if target := self.results.target(self.fixtures.key):
            self.app.push_screen(TraceScreen(self, target, self.fixtures.key))

    def action_trial(self) -> None:
        if target := self.results.target(self.fixtures.key):
            self.app.push_screen(Trial(self, target.fixture))

    def action_forget(self) -> None:
        if (row := self.fixtures.row) and row.fixture.arguments:
            self.work.inputs.remove(row.fixture.arguments)
            self.live.look(again=True)

    def action_debug(self) -> None:
        def debug(target: Target) -> None:
            print(visible(f"\n{target.fixture.input or target.fixture.label:.500}"))
            print("pdb: n next line, s step in, p NAME print, c continue, q back to the bench")
            inspection.debug(self.live.judge, target)

        if chosen := self.results.target(self.fixtures.key):
            self._lend_terminal(lambda: debug(chosen))

    def _lend_terminal(self, use: Callable[[], None]) -> None:
        # An exception that left `suspend`, or a paint inside it, would hang the app.
        problem = None
        with keyboard_lent(), self.app.batch_update(), self.app.suspend():
            try:
                use()
            except (WorkbenchError, OSError) as error:
                problem = str(error)
        self.live.look()
        if problem:
            self.workbench.warn(problem)
