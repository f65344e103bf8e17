from hypothesis import strategies as st

hashes = st.lists(st.sampled_from([-3, -1, 0, 1, 2, 3, 5, 8, 10, 33]), max_size=7)

inputs = st.tuples(st.integers(1, 5), hashes, hashes)
