"""Wires the screens together."""

import asyncio
import os
import signal
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, ClassVar

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from workbench.errors import CaseError, WorkbenchError
from workbench.practice.progress import Entry
from workbench.practice.runner import Runner
from workbench.practice.standing import suggest
from workbench.practice.work import Work
from workbench.practice.workspace import Workspace
from workbench.text import visible
from workbench.tui.lines import prose
from workbench.tui.palette import DARK, LIGHT
from workbench.tui.screens.browser import Browser
from workbench.tui.screens.notices import Help, Notice


def _case_commands() -> Any:
    from workbench.tui.commands import CaseCommands

    return CaseCommands


class WorkbenchApp(App[None]):
    """Screens other than the browser are imported when first shown, to keep the launch short."""

    CSS_PATH = "workbench.tcss"
    TITLE = "fm-workbench"
    COMMANDS = App.COMMANDS | {_case_commands}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "ctrl+p", "command_palette", "Commands, cases and themes", show=False, priority=True
        ),
        Binding("ctrl+z", "suspend_process", "Suspend", show=False),
        Binding("ctrl+c", "quit", "Quit", show=False, system=True),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True, system=True),
    ]

    def __init__(self, workspace: Workspace, case_id: str | None, timeout: float) -> None:
        """Raises WorkbenchError, before the terminal is taken, if the progress cannot be used."""
        self._early: list[str] = []
        workspace.warn = self._early.append
        self._entries = workspace.progress.entries()
        super().__init__()
        self.workspace, self.timeout, self._first_case = workspace, timeout, case_id
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        theme = workspace.settings.get("theme")
        self.theme = theme if theme and theme in self.available_themes else DARK.name
        self._saved_theme = self.theme
        self.current_case: str | None = None
        """The case on the bench."""

    def get_default_screen(self) -> Screen[Any]:
        self.runner, self.browser = Runner(), Browser()
        return self.browser

    def on_mount(self) -> None:
        self.workspace.warn = self.warn
        for warning in self._early:
            self.warn(warning)
        self.theme_changed_signal.subscribe(self, lambda _: self._remember_theme())
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, self.exit)
        loop.add_signal_handler(signal.SIGINT, self.exit)
        if not self.is_headless:
            signal.signal(signal.SIGHUP, lambda *_: self._hang_up())
        if self._first_case:
            self.open_case(self._first_case)

    def on_unmount(self) -> None:
        self.runner.close()

    def tell(self, text: str, seconds: float = 4) -> None:
        self.notify(visible(text), markup=False, timeout=seconds)

    def warn(self, text: str) -> None:
        """Any thread may call it."""
        self.notify(visible(text), markup=False, severity="warning", timeout=15)

    def entries(self) -> dict[str, Entry]:
        """The progress, or what it last was if it can no longer be read."""
        try:
            self._entries = self.workspace.progress.entries()
        except WorkbenchError as error:
            self.warn(str(error))
        return self._entries

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        try:
            return await super().run_action(*args, **kwargs)
        except WorkbenchError as error:
            self.warn(str(error))
            return True

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        from workbench.tui.commands import screen_commands

        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)
        yield from screen_commands(screen)

    @work(exclusive=True, group="open")
    async def open_case(self, case_id: str) -> None:
        from workbench.tui.screens.bench import Bench

        try:
            # A copy reads its programs afresh, in case their author has changed them.
            work = Work(self.workspace, replace(self.workspace.catalog.get(case_id)))
            try:
                await asyncio.wrap_future(self.runner.later(work.start))
            except WorkbenchError as error:
                if isinstance(error, CaseError) or not work.path.exists():
                    raise
        except WorkbenchError as error:
            self.push_screen(Notice(f"{case_id} cannot be opened", prose(str(error))))
            return
        with self.batch_update():
            await self._close_screens()
            self.current_case = case_id
            await self.push_screen(Bench(work))
        self.workspace.settings.set("last_case", case_id)

    @work(exclusive=True, group="open")
    async def show_browser(self, case_id: str) -> None:
        await self._close_screens()
        self.current_case = None
        self.action_reload(case_id)

    def action_reload(self, highlight: str | None = None) -> None:
        self.workspace.close()
        self.browser.reload(highlight)

    def suggestion(self) -> str | None:
        near, leaving = self.current_case or self.browser.highlighted, bool(self.current_case)
        return suggest(self.workspace.catalog, self.entries(), near, leaving=leaving)

    def action_next_case(self) -> None:
        if case_id := self.suggestion():
            self.open_case(case_id)
        else:
            self.tell("Every other case is solved. Press I in the list to import more.")

    def action_help(self) -> None:
        self.push_screen(Help(self.screen))

    def action_map(self) -> None:
        from workbench.tui.screens.failure_map import FailureMap

        self.push_screen(FailureMap())

    def action_import(self) -> None:
        from workbench.tui.screens.importing import Import

        self.push_screen(Import(), lambda _: self.action_reload())

    async def action_quit(self) -> None:
        leave_editor = getattr(self.screen, "leave_editor", None)
        leave_editor(self.exit) if leave_editor else self.exit()

    def _hang_up(self) -> None:
        """The loop and Textual's own exit can both wait for ever on a terminal that has gone."""
        for screen in self.screen_stack:
            if editor := getattr(screen, "editor", None):
                editor.save()
        self.runner.close()
        os._exit(0)

    async def _close_screens(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    def _remember_theme(self) -> None:
        if self.theme != self._saved_theme:
            self._saved_theme = self.theme
            self.workspace.settings.set("theme", self.theme)
