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


inputs = runs()
