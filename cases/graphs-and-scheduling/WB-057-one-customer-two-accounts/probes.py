from hypothesis import strategies as st


@st.composite
def customers(draw):
    accounts = draw(st.permutations([0, 1, 2, 3, 5, 8, 10]))[: draw(st.integers(0, 7))]
    pairs = [[first, second] for first in accounts for second in accounts]
    return accounts, draw(st.lists(st.sampled_from(pairs), max_size=7)) if pairs else []


inputs = customers()
