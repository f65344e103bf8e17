from hypothesis import strategies as st

starts = st.integers(0, 12) | st.integers(94, 102)
spans = st.builds(lambda start, length: [start, start + length], starts, st.integers(1, 7))

inputs = st.tuples(st.lists(spans, max_size=7))
