"""What the command palette offers: the screen's own actions, and any case by name."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, cast

from textual.app import SystemCommand
from textual.command import Hit, Hits, Provider
from textual.content import Content
from textual.screen import Screen

from workbench.text import one_line

if TYPE_CHECKING:
    from workbench.tui.app import WorkbenchApp

_CASES = 20
_NOT_COMMANDS = ("zoom", "app.focus_next", "app.focus_previous", "dismiss", "screen.copy_text")


def screen_commands(screen: Screen[Any]) -> Iterator[SystemCommand]:
    bindings = {
        b.action: b for node, b, on, _ in screen.active_bindings.values() if on and node is screen
    }
    for action, binding in bindings.items():
        if binding.description and action not in _NOT_COMMANDS:
            words = f"{screen.app.get_key_display(binding)}  {binding.tooltip}"
            run = partial(screen.app.run_action, action, screen)
            yield SystemCommand(binding.description, words, run)


class CaseCommands(Provider):
    async def search(self, query: str) -> Hits:
        app = cast("WorkbenchApp", self.app)
        catalog = app.workspace.catalog
        for case_id in islice(chain(*catalog.search(query).values()), _CASES):
            if case := catalog.summary(case_id):
                text = one_line(f"Open {case.id}  {case.title}")
                yield Hit(0.1, Content(text), partial(app.open_case, case.id), text=text)
