from hypothesis import strategies as st

names = st.sampled_from(["pen", "ink", "cap"])
stock = st.dictionaries(names, st.integers(0, 3), max_size=3)
lookups = st.lists(st.tuples(st.integers(0, 9), names).map(list), max_size=7).map(
    lambda unordered: sorted(unordered, key=lambda lookup: lookup[0])
)

inputs = st.tuples(stock, st.integers(1, 5), lookups)
