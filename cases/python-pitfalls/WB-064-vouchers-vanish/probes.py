from hypothesis import strategies as st

codes = st.sampled_from(["A1", "B2", "C3", "D4", "E5", "F6", "a1", "b2", "g7", "A12"])
customers = st.lists(st.sampled_from(["jo", "al", "bo", "cy"]), max_size=3)

inputs = st.tuples(
    st.lists(codes, max_size=8),
    st.lists(codes, max_size=2),
    st.lists(customers, max_size=4),
)
