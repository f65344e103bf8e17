from hypothesis import strategies as st

items = st.sampled_from([(start, stride) for start in range(10) for stride in range(4)])
names = st.sampled_from(["add", "add", "remove", "remove", "count", "count"])
amounts = {2: [1, 1, 2, 3, 4], 4: [1, 2, 7, 14, 15, 16]}


@st.composite
def runs(draw):
    bits = draw(st.sampled_from([2, 4]))
    pool = draw(st.lists(items, min_size=1, max_size=3))
    step = st.tuples(names, st.sampled_from(pool), st.sampled_from(amounts[bits]))
    operations = [
        [name, list(item), times] if name == "add" else [name, list(item)]
        for name, item, times in draw(st.lists(step, max_size=8))
    ]
    operations += [["count", list(item)] for item in pool]
    return draw(st.integers(1, 9)), bits, draw(st.integers(1, 3)), operations


@st.composite
def neighbours(draw):
    """Two items share one of their two counters, and the first may be popular or absent."""
    bits = draw(st.sampled_from([2, 4]))
    first, second = draw(st.permutations([0, 1]))
    times = draw(st.sampled_from([0, 1, 2**bits - 2, 2**bits - 1, 2**bits]))
    operations = [["add", [first, 1], times]] if times else []
    operations.append(["add", [second, 1], draw(st.integers(1, 2))])
    for start in draw(st.lists(st.sampled_from([first, second]), min_size=1, max_size=2)):
        operations.append(["remove", [start, 1]])
    operations += [["count", [first, 1]], ["count", [second, 1]]]
    return draw(st.integers(3, 5)), bits, 2, operations


inputs = runs() | neighbours()
