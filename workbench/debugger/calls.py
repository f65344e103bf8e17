"""The tree of calls, with their arguments and results."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import islice

from workbench.debugger.columns import positions
from workbench.debugger.literals import shorten
from workbench.debugger.nodes import PAGE, Node, outcome, variable
from workbench.debugger.recording import Recording, Step
from workbench.debugger.tables import NONE, Kind


@dataclass(frozen=True)
class Call:
    """A generator or a coroutine is one call, under the frame that first ran it."""

    recording: Recording = field(repr=False)
    number: int
    """As in `Step.call`."""

    @property
    def start(self) -> Step:
        return self.recording[self.recording.calls.start[self.number]]

    @property
    def end(self) -> Step:
        """Its last step, whose kind says how it ended. A LINE if the recording ended first."""
        return self.recording[self.recording.last_step(self.number)]

    @property
    def parent(self) -> "Call | None":
        parent = self.recording.calls.parent[self.number]
        return None if parent == NONE else Call(self.recording, parent)

    @property
    def arguments(self) -> list[Node]:
        """As they were when it was called."""
        recording, start = self.recording, self.recording.calls.start[self.number]
        names = recording.names(recording.codes.parameters, self.number)
        nodes = (variable(recording, start, self.number, name.lstrip("*")) for name in names)
        return [node for node in nodes if node]

    @property
    def result(self) -> Node | None:
        """What it returned, last yielded, or was left by."""
        return outcome(self.recording, self.end.number)

    def text(self, width: int = 40) -> str:
        """As in `Lot.take(shares=2) returns 100`. The width is that of each value."""
        shown = [
            f"{n.path}={n.text(width)}" for n in self.arguments if n.path not in ("self", "cls")
        ]
        end = self.end
        ending = (
            end.event.removeprefix(end.function) if end.kind >= Kind.RETURN else " is unfinished"
        )
        return f"{end.function}({', '.join(shown)}){shorten(ending, width + 12)}"

    @property
    def has_children(self) -> bool:
        """Cheaper than `children`, for a row that is still folded."""
        return bool(self.children(0, 1))

    def children(self, start: int = 0, count: int = PAGE) -> list["Call"]:
        return _calls(self.recording, self.number, self.end.number, start, count)


def top_calls(recording: Recording, start: int = 0, count: int = PAGE) -> list[Call]:
    """Those that no recorded frame made, such as `solve`, a fixture or a test."""
    return _calls(recording, NONE, len(recording) - 1, start, count)


def _calls(recording: Recording, parent: int, last: int, start: int, count: int) -> list[Call]:
    stop = bisect_right(recording.calls.start, last)
    numbers = positions(recording.calls.parent, parent, parent + 1, stop)
    return [Call(recording, number) for number in islice(numbers, start, start + count)]
