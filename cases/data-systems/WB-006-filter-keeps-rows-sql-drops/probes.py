from hypothesis import strategies as st

values = st.sampled_from([0, 1, -2, 1000, None])


@st.composite
def tables(draw):
    ids = draw(st.lists(st.integers(1, 9), max_size=5, unique=True))
    return [[row_id, draw(values)] for row_id in ids]


inputs = st.tuples(tables(), st.sampled_from(["IN", "NOT IN"]), st.lists(values, max_size=4))
