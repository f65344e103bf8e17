from hypothesis import strategies as st

scores = st.integers(-3, 3) | st.sampled_from([0.5, 0.25, -0.5, 1.0, 10, -1000])


def channels(ids):
    hits = st.lists(st.tuples(st.sampled_from(ids), scores).map(list), max_size=6)
    return st.tuples(hits, hits)


inputs = channels(["a", "b", "c"]) | channels(["a", "b", "c", "d", "e", "B", "d2", "d10"])
