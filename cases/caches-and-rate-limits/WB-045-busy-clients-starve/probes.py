from itertools import accumulate

from hypothesis import strategies as st

gaps = st.lists(st.sampled_from([0, 0, 1, 1, 2, 3, 4, 7, 12]), max_size=10)
times = gaps.map(lambda steps: list(accumulate(steps)))

inputs = st.tuples(st.integers(1, 3), st.integers(1, 6), times)
