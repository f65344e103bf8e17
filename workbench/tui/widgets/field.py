"""A one-line input that takes no control characters."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import reactive
from textual.widgets import Input

from workbench.text import visible
from workbench.tui.widgets.ordered_keys import run_own_binding

_BREAK = re.compile(r"[\t\n\r]")


class Field(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "Go", key_display="enter")]

    virtual_size = reactive(Size(0, 0))  # Textual's own lays the screen out again at each key

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        printable = r"[^\x00-\x1f\x7f-\x9f]*"
        super().__init__(
            value, placeholder, restrict=printable, select_on_focus=False, compact=True
        )
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        await run_own_binding(self, event)

    def on_paste(self, event: events.Paste) -> None:
        """Textual's own keeps only the first line."""
        event.stop().prevent_default()
        text = event.text.strip("\r\n")
        self.replace(
            visible(self.flatten(text) if _BREAK.search(text) else text), *sorted(self.selection)
        )

    def paths(self, *, several: bool = True) -> list[Path]:
        """One path as typed, or several quoted as a terminal quotes dropped files."""
        typed, words = self.value.strip(), []
        with suppress(ValueError):
            words = [] if os.path.exists(os.path.expanduser(typed)) else shlex.split(typed)
        dropped = words and all(words) and (several or len(words) == 1)
        return [Path(os.path.expanduser(word)) for word in (words if dropped else [typed])]

    def flatten(self, text: str) -> str:
        """One line for a paste that has line breaks or tabs."""
        return " ".join(filter(None, map(str.strip, _BREAK.split(text))))
