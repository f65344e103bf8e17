"""Imports Failure Map's files from inside the workbench, and removes imported cases."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.worker import get_current_worker

from workbench.archive.importer import import_paths, remove_cases
from workbench.errors import WorkbenchError
from workbench.tui.lines import Block, line, prose
from workbench.tui.screens.base import Dialog
from workbench.tui.screens.notices import Confirm
from workbench.tui.widgets.bars import KeyBar
from workbench.tui.widgets.case_tree import progress_bar
from workbench.tui.widgets.field import Field
from workbench.tui.widgets.pane import TextPane

if TYPE_CHECKING:
    from workbench.tui.app import WorkbenchApp

_FORMS = (
    "Type or drop the path of a file or a folder from Failure Map: JSON records, pages saved as "
    "text, or the bulk export, gzipped or not.\n\nThe archive's titles may name the cause. An "
    'imported case has no repair or probes, so a pass is labelled "fixtures only".'
)


class Advanced(Message):
    def __init__(self, blocks: list[Block], finished: bool = False) -> None:
        super().__init__()
        self.blocks, self.finished = blocks, finished


class Import(Dialog[None]):
    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "import", "Import", key_display="enter", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._field, self._pane = Field(placeholder="Path"), TextPane("Import", prose(_FORMS))
        self._importing = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (self._field, self._pane)
        yield KeyBar()

    def action_import(self) -> None:
        if (typed := self._field.value.strip()) and not self._importing:
            self._importing = True
            self._import(_paths(typed))

    def on_advanced(self, message: Advanced) -> None:
        self._pane.show(message.blocks)
        if message.finished:
            self._importing = False
            self.workbench.action_reload()

    @work(thread=True)
    def _import(self, paths: list[Path]) -> None:
        worker, space, shown = get_current_worker(), self.workbench.workspace, -1
        taken = {*space.catalog.folders, *space.catalog.broken}

        def advance(done: int, total: int) -> None:
            nonlocal shown
            if worker.is_cancelled:
                raise WorkbenchError("The import was stopped.")
            if (percent := min(100 * done // max(total, 1), 100)) != shown:
                shown = percent
                bar = Block(progress_bar(percent, 100, 30) + line(f" {percent}%"))
                self.post_message(Advanced([bar, *prose("\nesc stops the import.", "muted")]))

        try:
            summary = import_paths(paths, space.store_path, taken, advance)
            blocks = prose("\n".join(summary.lines()))
        except WorkbenchError as error:
            blocks = prose(str(error), "warn")
        self.post_message(Advanced(blocks, finished=True))


def confirm_removal(app: "WorkbenchApp", case_id: str) -> None:
    def remove(agreed: bool | None) -> None:
        try:
            if agreed:
                remove_cases(app.workspace.store_path, [case_id])
                app.action_reload()
        except WorkbenchError as error:
            app.warn(str(error))

    question = f"Remove the imported case {case_id}? Your solution and progress stay."
    app.push_screen(Confirm(question), remove)


def _paths(typed: str) -> list[Path]:
    """One path as typed, or several quoted as a terminal quotes dropped files."""
    try:
        words = [typed] if os.path.exists(os.path.expanduser(typed)) else shlex.split(typed)
    except ValueError:
        words = [typed]
    return [Path(os.path.expanduser(word)) for word in words]
