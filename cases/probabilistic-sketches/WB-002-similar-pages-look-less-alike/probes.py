from hypothesis import strategies as st

hashes = st.lists(st.integers(0, 9), max_size=7)

inputs = st.tuples(st.integers(1, 5), hashes, hashes)
