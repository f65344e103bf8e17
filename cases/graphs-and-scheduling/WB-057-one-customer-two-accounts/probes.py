from itertools import pairwise

from hypothesis import strategies as st


@st.composite
def customers(draw):
    accounts = draw(st.permutations([0, 1, 2, 3, 5, 8, 10]))[: draw(st.integers(0, 7))]
    pairs = [[first, second] for first in accounts for second in accounts]
    return accounts, draw(st.lists(st.sampled_from(pairs), max_size=7)) if pairs else []


@st.composite
def chains(draw):
    """One person with many accounts, each matched only with its neighbours."""
    accounts = list(range(1, draw(st.integers(4, 9)) + 1))
    line = draw(st.just(accounts) | st.permutations(accounts))
    links = [list(pair) for pair in pairwise(line)]
    newest_first = links[::-1]
    links = draw(st.just(newest_first) | st.permutations(links))
    # A further account joins last, when the chain is at its longest.
    if draw(st.booleans()):
        return [0, *accounts], [*links, [draw(st.sampled_from(line[::-1])), 0]]
    return accounts, links


inputs = customers() | chains()
