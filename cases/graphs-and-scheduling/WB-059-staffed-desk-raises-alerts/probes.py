from hypothesis import strategies as st

shifts = st.sampled_from(
    [[start, end] for start in [*range(9), -2] for end in range(start + 1, 10)]
)
hours = st.sampled_from([(0, 8), (0, 9), (1, 7), (2, 6), (3, 4), (2, 9), (-1, 5)])

inputs = st.builds(
    lambda rota, day, minimum: (rota, *day, minimum),
    st.lists(shifts, max_size=7),
    hours,
    st.integers(1, 3),
)
