from hypothesis import strategies as st

vectors = st.sampled_from([(x, y) for x in range(-2, 4) for y in range(-2, 4)]).map(list)
# Along the axes, documents are often unrelated or opposed.
axes = st.sampled_from([(n, 0) for n in (1, -1, 4, -4)] + [(0, n) for n in (1, -1, 3, -5)]).map(
    list
)


@st.composite
def documents(draw):
    drawn = draw(
        st.lists(vectors, min_size=3, max_size=6)
        | st.lists(vectors, max_size=4)
        | st.lists(axes, min_size=4, max_size=6, unique_by=tuple)
    )
    ids = draw(st.permutations("abcdef"[: len(drawn)]))
    return [[doc_id, vector] for doc_id, vector in zip(ids, drawn, strict=True)]


inputs = st.tuples(
    documents(), vectors, st.integers(0, 10), st.sampled_from([2, 3, 4, 4, 6, 6, 1, 0])
)
