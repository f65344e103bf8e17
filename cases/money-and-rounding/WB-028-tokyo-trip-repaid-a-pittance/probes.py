import re
from fractions import Fraction

from hypothesis import strategies as st

QUOTES = {
    "USD": {"EUR": ["1.1", "1.085", "1.5"], "JPY": ["0.0067", "0.007"], "KWD": ["3.25", "3.3"]},
    "EUR": {"USD": ["0.9", "0.925"], "JPY": ["0.006", "0.00615"], "KWD": ["3", "2.95"]},
    "JPY": {"USD": ["150", "149.5"], "EUR": ["162.5", "170"], "KWD": ["500", "487.5"]},
    "KWD": {"USD": ["0.305", "0.31"], "EUR": ["0.335", "0.35"], "JPY": ["0.00205", "0.0025"]},
}
UNITS = {"USD": 100, "EUR": 100, "JPY": 1, "KWD": 1000}

amounts = st.integers(0, 60) | st.integers(1, 60).map(lambda n: 25 * n) | st.integers(900, 1300)
amounts |= st.sampled_from([0, 0, 125_000, 2_400_000])
currencies = st.sampled_from(list(QUOTES))
expenses = st.lists(st.tuples(amounts, currencies).map(list), max_size=4)


@st.composite
def claims(draw):
    home = draw(currencies)
    unlisted = draw(st.sampled_from([None] * 12 + list(QUOTES)))
    rates = {
        currency: draw(st.sampled_from(quotes))
        for currency, quotes in QUOTES[home].items()
        if currency != unlisted
    }
    return draw(expenses), home, rates


def close_calls(home, currency, quote):
    """Return the claims of one expense that come to a half, or very nearly."""
    top, bottom = (Fraction(quote) * UNITS[home] / UNITS[currency]).as_integer_ratio()
    return [
        ([[amount, currency]], home, {currency: quote})
        for amount in range(3000)
        if abs(2 * (amount * top % bottom) - bottom) * 100 <= bottom
    ][:25]


halves = st.sampled_from(
    [
        claim
        for home in QUOTES
        for currency, quotes in QUOTES[home].items()
        for quote in quotes
        for claim in close_calls(home, currency, quote)
    ]
)
unlisted_zero = st.builds(
    lambda pair, amount: ([[amount, pair[0]], [0, pair[1]]], pair[0], {}),
    st.sampled_from([(home, other) for home in QUOTES for other in QUOTES[home]]),
    st.sampled_from([500, 1200, 4550]),
)

# A negative power of the integer 10 is a float, which is enough to tip these halves.
tipped = st.sampled_from(
    [
        ([[amount, currency]], home, {currency: quote})
        for home, currency, quote, scale in [
            ("JPY", "USD", "150", 0.01),
            ("JPY", "KWD", "500", 0.001),
            ("USD", "KWD", "3.25", 0.1),
        ]
        for amount in range(600)
        if round(amount * scale * float(quote))
        != round(amount * Fraction(str(scale)) * Fraction(quote))
    ]
)

inputs = claims() | halves | tipped | unlisted_zero


def check_range(expenses, home, rates):
    assert len(expenses) <= 3000
    assert home in UNITS and home not in rates
    for amount, currency in expenses:
        assert 0 <= amount <= 10**12 and currency in UNITS
    for currency, rate in rates.items():
        assert currency in UNITS
        assert re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,8})?", rate) and Fraction(rate) > 0


def draw_wide(d):
    home, *others = d.sample(list(UNITS), d.pick(2, 2, 3, 4))
    rates = {
        currency: d.pick(d.choice(QUOTES[home][currency]), f"{d.integer(0, 999_999)}.{d.digits(8)}")
        for currency in others
    }
    count = d.size("expenses", 3000)
    return (
        [[d.integer(0, 10**12), d.pick(home, *others, *others)] for _ in range(count)],
        home,
        rates,
    )
