from itertools import accumulate

from hypothesis import strategies as st


@st.composite
def runs(draw):
    # 49 is the first interval whose product with 1 / interval falls short of 1 in floats.
    interval = draw(st.sampled_from([1, 2, 3, 4, 5, 6, 10, 49]))
    gap = st.sampled_from([0, 0, 0, 1, 1, 2, 3, 4, 7, 12, interval - 1, interval])
    times = list(accumulate(draw(st.lists(gap, max_size=10))))
    return draw(st.integers(1, 3)), interval, times


@st.composite
def bursts(draw):
    """A client that empties the bucket, keeps quiet for a while and empties it again."""
    capacity, interval = draw(st.integers(2, 5)), draw(st.integers(1, 6))
    later = interval * draw(st.integers(1, capacity + 1)) + draw(st.integers(0, interval - 1))
    return capacity, interval, [0] * capacity + [later] * (capacity + 1)


inputs = runs() | bursts()
