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


inputs = histories()
