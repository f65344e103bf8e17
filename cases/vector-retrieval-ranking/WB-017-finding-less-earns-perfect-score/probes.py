from hypothesis import strategies as st

weights = st.lists(st.integers(1, 6), min_size=1, max_size=4).map(
    lambda drawn: sorted(drawn, reverse=True)
)
results = st.lists(st.sampled_from("abcdx"), max_size=5)
grades = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 3), max_size=4)

inputs = st.tuples(weights, st.lists(st.tuples(results, grades).map(list), max_size=2))
