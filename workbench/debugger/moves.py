"""Ways to move through a recording. Each gives a step, or None if there is nowhere to go."""

from collections.abc import Iterator
from itertools import compress, islice

from workbench.debugger.columns import positions, positions_before
from workbench.debugger.nodes import Node, held_by, owners
from workbench.debugger.recording import Recording
from workbench.debugger.tables import ABSENT, NONE, WHOLE, Kind, Shape, is_object

_OBJECTS, _SLOTS_EACH = 1000, 5000


def into(recording: Recording, step: int, *, back: bool = False) -> int | None:
    step += -1 if back else 1
    return step if 0 <= step < len(recording) else None


def over(recording: Recording, step: int, *, back: bool = False) -> int | None:
    """Within the frame, across an await too. At either end of the frame, out of it."""
    steps = recording.steps
    if back:
        previous = steps.previous[step]
        entered = previous == NONE or steps.kind[previous] == Kind.YIELD
        return out(recording, step, back=True) if entered else previous
    following = None if steps.kind[step] == Kind.YIELD else recording.following(step)
    return out(recording, step) if following is None else following


def out(recording: Recording, step: int, *, back: bool = False) -> int | None:
    """To the caller's next step, or back to its calling line.

    With no caller it goes to the frame's last or first step, and from there to the next frame.
    """
    caller, call = recording.steps.caller[step], recording.steps.call[step]
    if caller == NONE:
        end = recording.calls.start[call] if back else recording.last_step(call)
        return into(recording, step, back=back) if end == step else end
    if back:
        return caller
    target = recording.following(caller)
    while target is not None and target <= step:
        target = recording.following(target)
    return target


def to_line(
    recording: Recording, step: int, file: str, line: int, *, back: bool = False
) -> int | None:
    """The next time that a line runs, or the statement that it is a part of if it never does."""
    statement = recording.statements(file).get(line)
    for wanted in dict.fromkeys((line, statement.first if statement else line)):
        lines, kinds, calls = recording.steps.line, recording.steps.kind, recording.steps.call
        found = (
            positions_before(lines, wanted, step) if back else positions(lines, wanted, step + 1)
        )
        for at in found:
            if kinds[at] in (Kind.LINE, Kind.CALL) and recording.file(calls[at]) == file:
                return at
    return None


def to_change(node: Node, *, back: bool = False) -> int | None:
    """The next step at which the value at a node's path, or anything in it, has just changed."""
    memory, writes = node.recording.memory, node.recording.memory.writes
    inside = set(_inside(node))
    trail: dict[int, set[int]] = {}
    for link in node.lineage():
        if link.slot:
            trail.setdefault(link.slot.owner, set()).add(link.slot.key)
    if back:
        stop = memory.first_row_after(node.step - 1)
        rows, row_owners = range(stop - 1, -1, -1), writes.owner[:stop][::-1]
    else:
        start = memory.first_row_after(node.step)
        rows = range(start, memory.first_row_after(len(node.recording) - 1))
        row_owners = writes.owner[start:]
    sequences = {owner for owner in trail if memory.shape(owner) is Shape.SEQUENCE}
    keys, before, after = writes.key, writes.before, writes.after
    for row in compress(rows, map((inside | trail.keys()).__contains__, row_owners)):
        owner, key = writes.owner[row], keys[row]
        shifts = owner in sequences and ABSENT in (before[row], after[row])
        touches = owner in inside or key in trail[owner] or (shifts and key < max(trail[owner]))
        if touches and key != WHOLE and before[row] != after[row]:
            return writes.seen[row]
    return None


def to_exception(recording: Recording, step: int, *, back: bool = False) -> int | None:
    """Where the next exception is first raised. See also `failure.raised_at`."""
    kinds = recording.steps.kind
    found = (
        positions_before(kinds, Kind.EXCEPTION, step)
        if back
        else positions(kinds, Kind.EXCEPTION, step + 1)
    )
    values = recording.steps.value
    return next((at for at in found if values[at - 1] != values[at]), None)


def _inside(node: Node) -> Iterator[int]:
    memory = node.recording.memory
    pending = [node.value] if is_object(node.value) else []
    met = set(pending)
    for value in islice(pending, _OBJECTS):
        yield from owners(memory, value)
        for _, _, inner in islice(held_by(memory, value, node.step), _SLOTS_EACH):
            if is_object(inner) and inner not in met:
                met.add(inner)
                pending.append(inner)
    yield from pending
