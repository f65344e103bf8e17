from hypothesis import strategies as st


def listed(names, weights):
    return [[name, weight] for name, weight in zip(names, weights, strict=False)]


names = st.sampled_from([["ana", "bo", "cy", "di"], ["di", "bo", "ana", "cy"]])
weights = st.sampled_from([1, 1, 2, 3, 4, 5, 7, 9, 0])
stakes = st.lists(weights, min_size=2, max_size=4) | st.lists(weights, max_size=3)
# Stakes in basis points make losses that differ by a tiny fraction of a cent.
stakes |= st.sampled_from([[3333, 3333, 3334], [4999, 5001], [2499, 2500, 5001]])
payments = st.integers(-12, 30) | st.sampled_from([99, 100, 101, 250, 999, 1000, -100, -1, 1])

accounts = st.tuples(st.lists(payments, max_size=4), st.builds(listed, names, stakes))

# Unequal partners who lose equally, by fractions that have no exact float or decimal.
ties = st.tuples(
    st.tuples(st.integers(1, 40)).map(list),
    st.builds(listed, names, st.sampled_from([[4, 1, 1], [1, 4, 1], [1, 1, 7], [7, 1, 4], [1, 5]])),
)
# These shares are whole, but a float's 7/10 of the payment falls just short.
whole = st.tuples(
    st.sampled_from([90, 170, 180, 330, 350, -90]).map(lambda payment: [payment]),
    st.builds(listed, names, st.sampled_from([[3, 7], [30, 70], [1, 2, 7]])),
)

inputs = accounts | ties | whole
