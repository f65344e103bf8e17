from hypothesis import strategies as st


@st.composite
def filters(draw):
    m = draw(st.integers(1, 6) | st.integers(1, 12) | st.integers(13, 130))
    bits = st.lists(st.integers(0, m - 1), max_size=12)
    return {"m": m, "k": draw(st.integers(1, 7)), "a": draw(bits), "b": draw(bits)}


inputs = st.tuples(filters())
