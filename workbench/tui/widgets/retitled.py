"""A pane whose title changes from key to key."""

from textual.content import Content
from textual.geometry import Region

from workbench.text import one_line
from workbench.tui.widgets.pane import Pane


class Retitled(Pane):
    def set_titles(self, title: str, subtitle: str = "") -> None:
        """Textual's setters paint every line again, where only the first and the last differ."""
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self._border_title, self._border_subtitle = (Content(one_line(t)) for t in self._titles)
            if self.is_mounted:
                edges = (Region(0, y, self.outer_size.width, 1) for y in (0, self.size.height + 1))
                self.refresh(*(edge.translate(-self.content_offset) for edge in edges))
