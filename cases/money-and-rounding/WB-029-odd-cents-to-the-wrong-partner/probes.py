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


def check_range(payments, partners):
    assert len(payments) <= 2000 and len(partners) <= 2000
    assert all(abs(payment) <= 10**15 for payment in payments)
    assert all(name and 0 <= weight <= 10**12 for name, weight in partners)
    assert len(dict(partners)) == len(partners), "the names must be distinct"


def draw_wide(d):
    payments = [d.integer(-(10**15), 10**15) for _ in range(d.size("payments", 2000, least=1))]
    if d.chance(0.4):  # the ties of a small probe, under large payments
        return payments, d.small()[1]
    names = d.names(d.size("partners", 2000))
    return payments, [[name, d.integer(0, 10**12)] for name in names]


def draw_shaped(d):
    crowd = d.names(270)  # just past 256 cents left over, and as many partners
    yield [260, -259, 270, 269], listed(crowd, [1] * 270)
    yield [260], listed(crowd, [0] * 270)
    yield [260], listed(crowd, [0] * 10 + [1] * 260)
    names = d.names(2000)
    yield [1], listed(names, [1] * 1999 + [2])  # the last loses most, by the least that it can
    prime = 1_000_003
    for _ in range(20):  # a large share that is all but whole, and other cents to hand out
        first = d.randrange(1, 500_000)
        payment = prime * d.integer(10**6, 10**8) - pow(first, -1, prime)
        yield [payment], listed(names, [first, 200_000, 300_000, prime - 500_000 - first])
    for sign in (1, -1):  # the largest totals, and the largest sum of weights
        yield [sign * 10**15] * 2000, listed(names, [1, 10**12])
    yield [10**15, 1 - 10**15, 10**15 - 7], listed(names, [10**12 - 1] * 1000 + [10**12] * 1000)
    alike = ["ana", "Ana", "ana ", "an", "1", "01", "\U0010ffff", "ana\U0010ffff", " "]
    yield [13], listed(alike, [1] * 9)
