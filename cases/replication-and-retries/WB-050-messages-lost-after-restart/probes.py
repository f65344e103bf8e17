from hypothesis import strategies as st


@st.composite
def batches(draw):
    fetched = [draw(st.integers(0, 12))]
    for step in draw(st.lists(st.sampled_from([1, 1, 1, 2, 4]), max_size=4)):
        fetched.append(fetched[-1] + step)
    reports = st.lists(st.sampled_from(fetched), max_size=7) | st.permutations(fetched)
    return fetched, list(draw(reports))


inputs = batches()
