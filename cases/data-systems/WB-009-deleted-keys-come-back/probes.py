from hypothesis import strategies as st

keys = ["a", "b", "c"]
writes = st.sampled_from([(key, value) for key in keys for value in [0, 1, 2, None, None]])
batches = st.lists(writes.map(list), max_size=3)
names = st.sampled_from(["compact", "compact", "get", "scan", "write"])


@st.composite
def histories(draw):
    count = draw(st.sampled_from([3, 4, 5, 2, 1, 0]))
    first = [draw(batches) for _ in range(count)]
    operations = []
    for name in draw(st.lists(names, min_size=1, max_size=5)):
        if name == "compact" and count:
            slices = [(start, stop) for stop in range(1, count + 1) for start in range(stop)]
            start, stop = draw(st.sampled_from(slices))
            operations.append(["compact", start, stop])
            count -= stop - start - 1
        elif name == "write":
            operations.append(["write", draw(batches)])
            count += 1
        elif name == "get":
            operations.append(["get", draw(st.sampled_from(keys))])
        else:
            operations.append(["scan"])
    return first, operations


@st.composite
def late_deletions(draw):
    """A key is written once, somewhere among other runs, and deleted at the end."""
    others = st.sampled_from([[], [["b", 1]], [["b", None]], [["c", 2]]])
    first = [[list(write) for write in batch] for batch in draw(st.lists(others, max_size=4))]
    first.insert(draw(st.integers(0, len(first))), [["a", draw(st.sampled_from([1, 0, None]))]])
    first.append([["a", None]])
    count = len(first)
    operations = draw(st.sampled_from([[], [], [["compact", 0, 1]], [["write", [["a", 2]]]]]))
    start = count - draw(st.sampled_from([1, 1, 2]))
    return first, [*operations, ["compact", start, count], ["get", "a"]]


inputs = histories() | late_deletions()
