from hypothesis import strategies as st

names = st.sampled_from(["pen", "ink", "cap"])
stock = st.dictionaries(names, st.integers(0, 3), max_size=3)
lookups = st.lists(st.tuples(st.integers(0, 9), names).map(list), max_size=7).map(
    lambda unordered: sorted(unordered, key=lambda lookup: lookup[0])
)

inputs = st.tuples(stock, st.integers(1, 5), lookups)


ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(stock, ttl, lookups):
    assert len(stock) <= 3000 and len(lookups) <= 3000 and 1 <= ttl <= 10**19
    assert all(len(name) <= 300 and 0 <= count <= 10**18 for name, count in stock.items())
    assert all(len(name) <= 300 and 0 <= time <= 10**19 for time, name in lookups)
    times = [time for time, _ in lookups]
    assert times == sorted(times), "times must never decrease"


def draw_wide(d):
    products = draw_names(d, d.size("products", 300, least=1))
    held = {name: d.pick(0, d.integer(0, 10**18)) for name in products if d.chance(0.7)}
    ttl, start = d.integer(1, 10**19), d.integer(0, 10**19)
    gaps = [0, 0, 1, ttl - 1, ttl, ttl + 1, 2 * ttl - 1, 2 * ttl]
    times = sorted(min(start + d.choice(gaps), 10**19) for _ in range(d.size("lookups", 300, 2)))
    return held, ttl, [[time, d.choice(products)] for time in times]


# The lowest and highest characters: alone, repeated and after a prefix.
EXTREME = [
    stem + end * count
    for stem in ("", "a")
    for end in ("\U0010ffff", "\0", "\uffff")
    for count in (2, 1)
] + ["a", "", "\U0010ffff" * 300]


# Names that hold a separator and each other.
SEPARATORS = [" -> ", "->", ", ", *",|:/-_. \n\0"]


def joined_names(mark):
    return [f"a{mark}b", "a", "b", f"b{mark}a", f"a{mark}", f"{mark}b", f"a{mark}1", mark]


def draw_shaped(d):
    some = [f"p{n}" for n in range(260)]  # counts just past 256, met exactly
    yield dict.fromkeys(some, 260), 260, [[time, name] for time in (0, 259, 260) for name in some]
    for ttl in (3, 60, 1000, 86_400) * 10:  # exactly one ttl between two large times
        start = d.randrange(10 ** d.randint(6, 18))
        yield {"pen": 1}, ttl, [[start + gap, "pen"] for gap in (0, ttl - 1, ttl, 2 * ttl)]
    for names in map(joined_names, SEPARATORS):
        yield {name: n for n, name in enumerate(names[::2])}, 5, [[1, name] for name in names * 2]
    many = d.names(3000)
    for first in (0, 7):  # a name that returns after all the others
        held = dict.fromkeys(many, first) if first else {}
        yield held, 60, [[0, name] for name in [*many[2:], many[2], many[-1]]]
    yield {"pen": 0}, 60, [[0, "pen"]] * 2998 + [[59, "pen"], [60, "pen"]]
    yield {"pen": 2}, 1, [[time, "pen"] for time in range(3000)]
    yield {"pen": 10**18}, 10**19, [[time, "pen"] for time in (0, 10**19 - 1, 10**19)]
    yield {"pen": 1}, 10**19, [[time, "pen"] for time in (10**19 - 1, 10**19, 10**19)]
    yield {"pen": 1}, 1, [[time, "pen"] for time in (10**19 - 1, 10**19, 10**19)]
    held = {name: count for count, name in enumerate(EXTREME[::2])}
    yield held, 5, [[0, name] for name in EXTREME * 2]
