from hypothesis import strategies as st


def sketches(p):
    rank = st.sampled_from([0] * (2 + 3 * p) + list(range(1, 10 - p)))
    return st.lists(rank, min_size=2**p, max_size=2**p)


sketch = st.one_of([sketches(p) for p in range(5)])
hashes = st.integers(0, 255) | st.sampled_from([0, 1, 16, 64, 127, 128, 255])

inputs = st.tuples(st.lists(sketch, min_size=1, max_size=3), st.lists(hashes, max_size=2))
