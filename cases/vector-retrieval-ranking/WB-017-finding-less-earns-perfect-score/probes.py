from hypothesis import strategies as st

weights = st.lists(st.integers(1, 6), min_size=1, max_size=4).map(
    lambda drawn: sorted(drawn, reverse=True)
)
results = st.lists(st.sampled_from("aaabcdx"), max_size=7)
grades = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 3), max_size=4)

queries = st.lists(st.tuples(results, grades).map(list), min_size=1, max_size=3)
# Weights that add up to 100 give scores that are whole before rounding.
shares = st.sampled_from([[57, 43], [58, 42], [71, 29]])

inputs = st.tuples(weights | shares, queries)
