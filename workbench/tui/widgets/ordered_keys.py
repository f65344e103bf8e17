"""Keeps editing keys in step with the characters typed around them."""

from textual import events
from textual.widget import Widget


async def run_own_binding(widget: Widget, event: events.Key) -> None:
    """Call it from `on_key`.

    Textual inserts a character at once, but runs a binding only after its key has bubbled up to
    the app. When keys arrive together, as over a slow link, later characters would get there first.
    """
    active = None if event.is_printable else widget.screen.active_bindings.get(event.key)
    if (
        active
        and active.node is widget
        and await widget.app.run_action(active.binding.action, widget)
    ):
        event.stop()
        event.prevent_default()
