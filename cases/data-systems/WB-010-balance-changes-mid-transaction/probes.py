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


updates = st.lists(st.sampled_from(list(product("xxy", range(3)))), min_size=2, max_size=6)
mixed = st.builds(history, schedules, st.booleans())
reports = st.builds(long_reader, updates, st.integers(0, 2))

inputs = st.tuples(st.sampled_from([mixed] * 7 + [reports]).flatmap(lambda chosen: chosen))
