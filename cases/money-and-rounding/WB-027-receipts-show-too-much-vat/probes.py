from hypothesis import strategies as st

prices = st.integers(0, 130) | st.sampled_from([99, 195, 249, 399, 999, 1299, 4995])
quantities = st.sampled_from([1, 1, 1, 2, 3, 0])
rates = st.sampled_from([20, 20, 20, 0, 4, 5, 7, 8, 10, 19, 25])

receipts = st.lists(st.tuples(prices, quantities, rates).map(list), max_size=4)


def halves(rate):
    """Return the prices whose VAT ends in exactly half a cent."""
    return [price for price in range(400) if 2 * (price * rate % (100 + rate)) == 100 + rate]


# Each way of writing the formula with floats misses the half at different rates.
ties = [(price, rate) for rate in (12, 36, 60, 68, 84) for price in halves(rate)[:12]]
ties += [(price, 84) for price in (69, 1081, 2185, 2231)] * 3
ties += [(price, 100) for price in (29, 57, 113, 115)]
# At these rates the VAT can miss the half by less than a hundredth of a cent.
ties += [
    (price, rate)
    for rate in (5, 7, 19, 21)
    for price in range(400)
    if 2 * (price * rate % (100 + rate)) == 99 + rate
]
close_calls = st.builds(
    lambda tie, others: [[tie[0], 1, tie[1]], *others],
    st.sampled_from(ties),
    st.sampled_from([[], [[99, 1, 0]], [[250, 2, 0]], [[120, 1, 20]], [[110, 3, 10]]]),
)

inputs = st.tuples(receipts | close_calls)


def check_range(lines):
    assert len(lines) <= 3000
    for price, quantity, rate in lines:
        assert 0 <= price <= 10**12 and 0 <= quantity <= 10**6 and 0 <= rate <= 100


def draw_wide(d):
    count = d.size("lines", 3000)
    return ([[d.integer(0, 10**12), d.integer(0, 10**6), d.integer(0, 100)] for _ in range(count)],)


def draw_shaped(d):
    yield ([[199, 1, rate] for rate in range(100, -1, -1)] * 2,)
    for price, rate in ties[::4]:  # the same close calls, on top of a large sum
        yield ([[price + (100 + rate) * d.integer(10**4, 10**9), 1, rate]],)
