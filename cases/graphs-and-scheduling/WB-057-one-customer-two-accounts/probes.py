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


def check_range(accounts, links):
    assert len(accounts) <= 3000 and len(links) <= 5000
    assert all(0 <= account <= 2**64 for account in accounts)
    known = set(accounts)
    assert len(known) == len(accounts), "the ids must be distinct"
    assert all(a in known and b in known for a, b in links), "a link names listed accounts"


def draw_wide(d):
    if d.chance(0.5):
        accounts, links = d.small()
        new = d.spread(accounts, 0, 2**64)
        return [new[a] for a in accounts], [[new[a], new[b]] for a, b in links]
    accounts = d.ids(d.size("accounts", 1100, least=1), 0, 2**64)
    return accounts, [d.choices(accounts, k=2) for _ in range(d.size("links", 300))]


def draw_shaped(d):
    rising = [[n, n + 1] for n in range(1, 3000)]
    yield list(range(2100, 0, -1)), rising[:2099][::-1]  # each link deepens the chain
    yield list(range(1, 3001)), rising
    yield list(range(1200, 0, -1)), [link[::-1] for link in rising[:1199]]
    yield list(range(1200)), [[n, 1199] for n in range(1, 1199)] + [[1198, 0]]
    yield [1, 2, 3, 4], [[4, 3]] * 4999 + [[4, 2]]
    line = d.sample(range(1, 301), 300)
    yield sorted(line), d.sample([line[n : n + 2] for n in range(299)], 299)
    # Two links that are one if their ids are run together, or packed into one number.
    yield [1, 11, 12, 112], [[1, 112], [11, 12]]
    for base in (10**3, 10**6, 10**9, 10**12, 10**18, 2**16, 2**20, 2**31, 2**32, 2**61 - 1, 2**63):
        yield [1, 2, 5, base + 5], [[1, base + 5], [2, 5]]
