"""A one-line input that takes no control characters."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import reactive
from textual.widgets import Input

from workbench.tui.widgets.ordered_keys import run_own_binding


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
