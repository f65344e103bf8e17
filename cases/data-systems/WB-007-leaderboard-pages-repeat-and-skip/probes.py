from hypothesis import strategies as st

ids = st.sampled_from([0, 1, 2, 3, 4, 9, 10, 21, 5000])
scores = st.integers(-1, 3)


@st.composite
def pages(draw):
    players = [[row_id, draw(scores)] for row_id in draw(st.lists(ids, max_size=7, unique=True))]
    cursors = st.none() | st.tuples(scores, ids).map(list)
    if players:
        cursors |= st.sampled_from([[score, row_id] for row_id, score in players])
    return players, draw(cursors), draw(st.integers(1, 4))


inputs = pages()
