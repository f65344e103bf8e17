from hypothesis import strategies as st


def rows_from(sources):
    row = st.builds(
        lambda source, start, length: [source, start, start + length],
        st.sampled_from(sources),
        st.integers(0, 11),
        st.integers(1, 6),
    )
    return st.lists(row, max_size=7)


inputs = st.tuples(rows_from(["a", "b"]) | rows_from(["a", "b", "A", "B", "doc2", "doc10"]))
