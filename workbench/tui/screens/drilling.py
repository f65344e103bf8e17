"""Waits while a drill is made, and opens it."""

from contextlib import closing, suppress

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from workbench.authoring.drills.make import make_drill
from workbench.errors import WorkbenchError
from workbench.sandbox.sandbox import Cancelled, Sandbox
from workbench.tui.context import Context, OpenCase
from workbench.tui.screens.base import Dialog
from workbench.tui.widgets.bars import KeyBar
from workbench.workspace.progress import Status
from workbench.workspace.workspace import Workspace


class Drilling(Dialog[None]):
    """Closing it ends the search, which may be long in a large project."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._workspace, self._sandbox = context.workspace, Sandbox(many_jobs=True)
        self._solved = [i for i, e in context.entries().items() if e.status is Status.SOLVED]

    def compose(self) -> ComposeResult:
        with Vertical(classes="box small"):
            yield Static("Planting a fresh fault…")
            yield KeyBar()

    def on_mount(self) -> None:
        self._make()

    def on_unmount(self) -> None:
        self._sandbox.close()

    @work(thread=True)
    def _make(self) -> None:
        own = Workspace(self._workspace.root, self._workspace.warn)  # this thread's own catalog
        made = None
        with closing(own), suppress(Cancelled):
            try:
                made = make_drill(own.catalog, own.own_cases, self._solved, sandbox=self._sandbox)
            except WorkbenchError as error:
                own.warn(str(error))
            self.call_later(self._finish, made.id if made else None)

    def _finish(self, drill_id: str | None) -> None:
        self._workspace.close()
        self.dismiss()
        if drill_id:
            self.app.post_message(OpenCase(drill_id))
