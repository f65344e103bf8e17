"""A one-line input that takes no control characters."""

from textual.widgets import Input


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        printable = r"[^\x00-\x1f\x7f-\x9f]*"
        super().__init__(
            value, placeholder, restrict=printable, select_on_focus=False, compact=True
        )
        self.cursor_blink = False
