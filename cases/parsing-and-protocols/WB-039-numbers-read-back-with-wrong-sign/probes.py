from hypothesis import strategies as st

edges = st.sampled_from(
    [
        sign * 2**bits + step
        for bits in (6, 7, 13, 14, 20, 21, 31, 63, 69, 139)
        for sign in (1, -1)
        for step in (-1, 0, 1)
    ]
)
numbers = st.integers(-140, 140) | edges | st.integers(-20_000, 20_000)

inputs = st.tuples(st.lists(numbers, max_size=3))
