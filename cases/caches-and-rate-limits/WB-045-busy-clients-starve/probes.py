from itertools import accumulate

from hypothesis import strategies as st


@st.composite
def runs(draw):
    # 49 is the first interval whose product with 1 / interval falls short of 1 in floats.
    interval = draw(st.sampled_from([1, 2, 3, 4, 5, 6, 10, 49]))
    gap = st.sampled_from([0, 0, 0, 1, 1, 2, 3, 4, 7, 12, interval - 1, interval])
    times = list(accumulate(draw(st.lists(gap, max_size=10))))
    return draw(st.integers(1, 3)), interval, times


inputs = runs()
