from hypothesis import strategies as st


def listed(names, weights):
    return [[name, weight] for name, weight in zip(names, weights, strict=False)]


names = st.sampled_from([["ana", "bo", "cy", "di"], ["di", "bo", "ana", "cy"]])
weights = st.sampled_from([1, 1, 2, 3, 4, 5, 7, 9, 0])
stakes = st.lists(weights, min_size=2, max_size=4) | st.lists(weights, max_size=3)
# Stakes in basis points make losses that differ by a tiny fraction of a cent.
stakes |= st.sampled_from([[3333, 3333, 3334], [4999, 5001], [2499, 2500, 5001]])
payments = st.integers(-12, 30) | st.sampled_from([99, 100, 101, 250, 999, 1000, -100, -1, 1])

inputs = st.tuples(st.lists(payments, max_size=4), st.builds(listed, names, stakes))
