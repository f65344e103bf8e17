from hypothesis import strategies as st

prices = st.integers(0, 130) | st.sampled_from([99, 195, 249, 399, 999, 1299, 4995])
quantities = st.sampled_from([1, 1, 1, 2, 3, 0])
rates = st.sampled_from([20, 20, 20, 0, 4, 5, 7, 8, 10, 19, 25])

inputs = st.tuples(st.lists(st.tuples(prices, quantities, rates).map(list), max_size=4))
