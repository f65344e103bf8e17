from hypothesis import strategies as st

QUOTES = {
    "USD": {"EUR": ["1.1", "1.085", "1.5"], "JPY": ["0.0067", "0.007"], "KWD": ["3.25", "3.3"]},
    "EUR": {"USD": ["0.9", "0.925"], "JPY": ["0.006", "0.00615"], "KWD": ["3", "2.95"]},
    "JPY": {"USD": ["150", "149.5"], "EUR": ["162.5", "170"], "KWD": ["500", "487.5"]},
    "KWD": {"USD": ["0.305", "0.31"], "EUR": ["0.335", "0.35"], "JPY": ["0.00205", "0.0025"]},
}
amounts = st.integers(0, 60) | st.integers(1, 60).map(lambda n: 25 * n) | st.integers(900, 1300)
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


inputs = claims()
