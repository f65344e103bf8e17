from hypothesis import strategies as st

changes = st.integers(-4, 4)
online = st.sampled_from([True, True, True, False])


@st.composite
def requests(draw):
    usual = {key: draw(changes) for key in "abc"}
    made = []
    for key in draw(st.lists(st.sampled_from("abc"), max_size=8)):
        edited = draw(st.sampled_from([False, False, False, True]))
        made.append([key, draw(changes) if edited else usual[key], draw(online)])
    return made


inputs = st.tuples(st.integers(0, 4), requests())


ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(balance, requests):
    assert 0 <= balance <= 10**19 and len(requests) <= 3000
    for key, change, reached in requests:
        assert len(key) <= 300 and abs(change) <= 10**19 and isinstance(reached, bool)


def draw_wide(d):
    balance = d.integer(0, 10**19)
    usual = {
        key: d.pick(-balance, -balance - 1, d.integer(-(10**19), 10**19), d.integer(0, 10**19))
        for key in draw_names(d, d.pick(1, 2, 2, 3))
    }
    made = []
    for key in d.choices(list(usual), k=d.size("requests", 300) + 1):
        edit = d.pick(1, -1, 2**32, 2**61 - 1, -2 * usual[key]) * d.chance(0.25)
        made.append([key, max(-(10**19), min(usual[key] + edit, 10**19)), d.chance(0.8)])
    return balance, made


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
    spends = [[f"k{n}", -1, True] for n in range(261)]  # a balance just past 256, spent exactly
    yield 260, [*spends, *spends[-3:]]
    for names in map(joined_names, SEPARATORS):
        yield 9, [[key, change, True] for change in (1, -1, 1) for key in names]
    many = d.names(2998)
    for change in (1, -1):  # keys that return after all the others, accepted or declined
        made = [[key, change, True] for key in many]
        yield 0, [*made, [many[0], change, False], [many[-1], change, False]]
    yield 5, [["ab", -3, False]] * 2998 + [["ab", -3, True], ["ab", -3, False]]
    yield 5, [["ab", -3, True]] * 3000
    yield 9, [["ab", -1, True], ["ab", -2, True]]  # equal hashes
    yield 0, [["a1", 23, True], ["a12", 3, True], ["a", 123, True]]
    saved = [[key, 10**19, True] for key in many[:2997]]  # the highest balance there can be
    yield 10**19, [*saved, ["x", -1, True], saved[-1], ["y", -(10**19), True]]
    spent = [["a", 10**19, True], ["b", -1, True], *([key, -(10**19), True] for key in "cdd")]
    yield 10**19, [*spent, ["e", 1 - 10**19, True]]
    yield 0, [[key, 1, True] for key in EXTREME * 2]
