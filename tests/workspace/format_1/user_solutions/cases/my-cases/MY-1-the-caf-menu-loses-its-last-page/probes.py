from hypothesis import strategies as st

# Argument tuples that the contract fully decides, small enough that every boundary is common.
# Where == is too strict, as with floats, also define same(actual, expected).
inputs = st.tuples(st.integers(0, 200), st.integers(1, 20))
