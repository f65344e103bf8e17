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

inputs = st.tuples(st.builds(history, schedules, st.booleans()))
