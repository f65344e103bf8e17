from itertools import product

from hypothesis import strategies as st

actions = ["put"] * 4 + ["commit"] * 3 + ["get"] * 2 + ["abort"]
steps = st.sampled_from(list(product(actions, "ABC", "xxy", range(3))))


def history(steps, finish):
    operations = []
    running = []
    for action, name, key, value in steps:
        if name not in running:
            running.append(name)
            operations.append(["begin", name])
            if action in ("commit", "abort"):
                continue
        if action == "put":
            operations.append(["put", name, key, value])
        elif action == "get":
            operations.append(["get", name, key])
        else:
            running.remove(name)
            operations.append([action, name])
    if finish:
        for name in running:
            operations += [["get", name, "x"], ["commit", name]]
        operations += [["begin", "D"], ["get", "D", "x"], ["get", "D", "y"]]
    return operations


schedules = st.lists(steps, max_size=6) | st.lists(steps, min_size=7, max_size=14)


def long_reader(updates, position):
    """R stays open while other transactions commit one after another."""
    operations = []
    for key, value in updates:
        operations += [["begin", "A"], ["put", "A", key, value], ["commit", "A"]]
    operations.insert(3 * position, ["begin", "R"])
    return [*operations, ["get", "R", "x"], ["get", "R", "y"], ["commit", "R"]]


def race(before, during, writes, begins_first):
    """Others commit x while A is open, and may leave it with the value that it had."""

    def update(value):
        return [["begin", "B"], ["put", "B", "x", value], ["commit", "B"]]

    operations = [] if before is None else update(before)
    rivals = [operation for value in during for operation in update(value)]
    rivals.insert(0 if begins_first else 1, ["begin", "A"])
    operations += rivals + [["put", "A", key, value] for key, value in writes]
    return [*operations, ["commit", "A"], ["begin", "C"], ["get", "C", writes[0][0]]]


bits = st.integers(0, 1)
writes = st.sampled_from(
    [
        list(zip(keys, values, strict=False))
        for keys in ("x", "xy", "yx")
        for values in ((1, 2), (0, 1))
    ]
)
updates = st.lists(st.sampled_from(list(product("xxy", range(3)))), min_size=2, max_size=6)
mixed = st.builds(history, schedules, st.booleans())
reports = st.builds(long_reader, updates, st.integers(0, 2))
races = st.builds(
    race,
    st.sampled_from([0, 1, None]),
    st.lists(bits, min_size=1, max_size=2),
    writes,
    st.booleans(),
)

inputs = st.tuples(
    st.sampled_from([mixed] * 6 + [reports, races, races]).flatmap(lambda chosen: chosen)
)
