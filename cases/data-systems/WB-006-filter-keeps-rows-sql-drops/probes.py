from hypothesis import strategies as st

values = st.sampled_from([0, 1, -2, 1000, None])


@st.composite
def tables(draw):
    ids = draw(st.lists(st.integers(1, 9), max_size=5, unique=True))
    return [[row_id, draw(values)] for row_id in ids]


subqueries = st.lists(values, max_size=4) | st.lists(st.sampled_from([None, 0]), max_size=2)

inputs = st.tuples(tables(), st.sampled_from(["NOT IN", "IN", "NOT IN"]), subqueries)
