from hypothesis import strategies as st

keys = st.sampled_from([0, 1, 2, -1, 10, None])


@st.composite
def tables(draw):
    ids = draw(st.lists(st.integers(0, 12), max_size=6, unique=True))
    return [[row_id, draw(keys)] for row_id in ids]


inputs = st.tuples(tables(), tables())
