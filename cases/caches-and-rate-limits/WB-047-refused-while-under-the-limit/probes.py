from itertools import accumulate

from hypothesis import strategies as st

user_rule = st.tuples(st.integers(1, 3), st.integers(1, 9)).map(list)
site_rule = st.tuples(st.integers(1, 3), st.sampled_from([1, 1, 2, 2, 3, 5, 7])).map(list)
step = st.sampled_from([(gap, user) for gap in (0, 0, 0, 1, 1, 2, 4) for user in "aaabbc"])


def on_the_clock(steps):
    times = accumulate(gap for gap, _ in steps)
    return [[time, user] for time, (_, user) in zip(times, steps, strict=True)]


requests = (st.lists(step, max_size=5) | st.lists(step, min_size=5, max_size=12)).map(on_the_clock)

inputs = st.tuples(user_rule, site_rule, requests)
