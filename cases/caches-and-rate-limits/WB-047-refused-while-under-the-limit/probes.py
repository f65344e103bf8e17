from itertools import accumulate

from hypothesis import strategies as st

user_rule = st.tuples(st.integers(1, 3), st.integers(1, 9)).map(list)
site_rule = st.tuples(st.integers(1, 3), st.sampled_from([1, 1, 2, 2, 3, 5, 7])).map(list)
step = st.sampled_from([(gap, user) for gap in (0, 0, 0, 1, 1, 2, 4) for user in "aaabbc"])


def on_the_clock(steps):
    times = accumulate(gap for gap, _ in steps)
    return [[time, user] for time, (_, user) in zip(times, steps, strict=True)]


requests = (st.lists(step, max_size=5) | st.lists(step, min_size=5, max_size=12)).map(on_the_clock)

inputs = st.tuples(user_rule, site_rule, requests)


ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(user_rule, site_rule, requests):
    for limit, window in (user_rule, site_rule):
        assert 1 <= limit <= 10**18 and 1 <= window <= 10**18
    assert len(requests) <= 3000
    assert all(0 <= time <= 10**19 and len(user) <= 300 for time, user in requests)
    times = [time for time, _ in requests]
    assert times == sorted(times), "times must never decrease"


def draw_wide(d):
    users = draw_names(d, d.size("users", 70, least=1))
    count, start = d.size("requests", 300) + 2, d.pick(0, 1, 1) * d.integer(0, 10**19)
    own, shared = d.integer(1, 10**18), d.integer(1, 10**18)
    gaps = [0, 0, 0, 1, own - 1, own, shared - 1, shared, own + shared]
    times = sorted(min(start + d.choice(gaps), 10**19) for _ in range(count))
    limits = [d.pick(1, 1, 2, count // 2, d.integer(1, 10**18)) for _ in range(2)]
    return [limits[0], own], [limits[1], shared], [[time, d.choice(users)] for time in times]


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
    burst = [[time, "ana"] for time in (0, 260) for _ in range(261)]  # limits just past 256
    for own, shared in ((260, 290), (290, 260), (260, 260)):
        yield [own, 260], [shared, 260], [*burst, [260, "bo"]]
    yield [1, 9], [260, 9], [[0, f"u{n}"] for n in range(262)]
    for window in (3, 60, 1000, 86_400) * 10:  # exactly one window between two large times
        start = d.randrange(10 ** d.randint(6, 18))
        rules = d.sample([[1, window], [9, 1]], 2)
        yield *rules, [[start + gap, "ana"] for gap in (0, window - 1, window, 2 * window)]
    for names in map(joined_names, SEPARATORS):
        yield [1, 9], [99, 9], [[1, user] for user in names * 2]
    many = d.names(2999)
    yield [1, 60], [10**18, 60], [[0, user] for user in [*many, many[0]]]
    yield [2997, 60], [10**18, 1], [[0, "ana"]] * 2998 + [[59, "ana"], [60, "ana"]]
    yield [10**18, 1], [2997, 60], [[0, "ana"]] * 2998 + [[59, "bo"], [60, "bo"]]
    yield [2, 60], [1, 10], [[0, "ana"]] * 2998 + [[10, "ana"], [20, "ana"]]
    yield [3, 7], [5, 9], [[time, ("ana", "bo")[time % 3 % 2]] for time in range(1200)]
    for user in ("", "*", "site", "all", "global", "__site__"):  # names that the site might have
        yield [1, 9], [3, 9], [[0, "ana"], [0, user], [0, "bo"], [0, "cy"]]
    for start in (0, 9 * 10**18):
        yield [1, 10**18], [1, 10**18], [[start + gap, "ana"] for gap in (0, 10**18 - 1, 10**18)]
    yield [1, 9], [99, 9], [[0, user] for user in EXTREME * 2]
    last = [[10**19 - 1, "ana"], [10**19, "ana"], [10**19, "ana"], [10**19, "bo"], [10**19, "cy"]]
    for window in (1, 10**18):
        yield [1, window], [2, window], last
        yield [10**18, window], [10**18, window], last
