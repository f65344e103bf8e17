from hypothesis import strategies as st


@st.composite
def batches(draw):
    ids = draw(st.lists(st.integers(0, 6), max_size=4))
    selection = draw(st.lists(st.integers(0, len(ids) - 1), max_size=4)) if ids else []
    right = len(selection)
    sizes = st.sampled_from([right, right, right, right, right + 1, max(right - 1, 0), len(ids), 0])
    values = draw(sizes)
    flags = draw(st.just(values) | sizes)
    return [
        ids,
        selection,
        draw(st.lists(st.integers(-2, 5), min_size=values, max_size=values)),
        draw(st.lists(st.booleans(), min_size=flags, max_size=flags)),
    ]


inputs = st.tuples(st.lists(batches(), max_size=3))
