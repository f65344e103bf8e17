from hypothesis import strategies as st

weights = st.lists(st.integers(1, 6), min_size=1, max_size=4).map(
    lambda drawn: sorted(drawn, reverse=True)
)
results = st.lists(st.sampled_from("aaabcdx"), max_size=7)
grades = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 3), max_size=4)

queries = st.lists(st.tuples(results, grades).map(list), min_size=1, max_size=3)
# Weights that add up to 100 give scores that are whole before rounding.
shares = st.sampled_from([[57, 43], [58, 42], [71, 29]])

inputs = st.tuples(weights | shares, queries)


def check_range(discounts, asked):
    assert 1 <= len(discounts) <= 3000 and len(asked) <= 3000
    assert discounts == sorted(discounts, reverse=True), "the weights must never rise"
    assert discounts[-1] >= 1 and discounts[0] <= 10**18
    for found, judged in asked:
        assert len(found) <= 3000 and len(judged) <= 3000
        assert all(len(doc_id) <= 200 for doc_id in [*found, *judged])
        assert all(0 <= grade <= 3 for grade in judged.values())


LOOKALIKES = [
    ["7", "07", "007", "10", "9", "7.0", "-7", "0"],
    ["", " ", "a", "a ", " a", "A", "a b", "None"],
    ["é", "e\u0301", "É", "f", "ß", "ss", "\uff5e", "\U0001f600"],
    ["doc", "doc:1", "doc-1", "doc/1", "doc1", "doc|1", "doc,1", "doc10", "doc2", "doc01"],
    [str(10**17 + n) for n in range(-3, 5)],
    ["x" * 199 + letter for letter in "hgfedcba"],
    ["b", "a\U0010ffff", "a\uffff", "a\0", "a", "\0\0", "\0", ""],
    ["\U0010ffff" * 200, "\U0010ffff" * 199, "\U0010ffff", "\uffff", "\xff", "~~", "zzz", "\n"],
]


def draw_ids(d, count):
    if count <= 8 and d.chance(0.4):
        return d.sample(d.choice(LOOKALIKES), count)
    stem = "x" * d.pick(0, 0, 0, 0, 16, 188) if count <= 70 else ""
    return [stem + name for name in d.names(count, d.pick("abcdefgh", "0123456789", "aAbB"))]


def draw_wide(d):
    ranks = d.size("weights", 70, least=1)
    discounts = sorted((d.integer(1, 10**18) for _ in range(ranks)), reverse=True)
    if d.chance(0.5):  # a slow decline, so that late ranks matter
        discounts = [max(1, discounts[0] - rank) for rank in range(ranks)]
    ids = draw_ids(d, ranks + 2)
    asked = [
        [
            d.choices(ids, k=d.randint(1, len(ids) + 1)),
            {doc_id: d.randint(0, 3) for doc_id in d.sample(ids, d.randint(2, len(ids)))},
        ]
        for _ in range(d.size("queries", 70, least=1) // 3 + 1)
    ]
    return discounts, asked


SEPARATORS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\0", ""]


def draw_shaped(d):
    many = [f"d{n}" for n in range(270)]
    for count in (259, 260, 261, 270):  # the last rank is missed, met and passed
        relevant = dict.fromkeys(many[:count], 1)
        yield [1] * 260, [[many[:130], relevant]]
        yield [1] * 260, [[many[:count], {"d259": 1, "d260": 2}]]
        yield [1] * 260, [[["d0", *many[:count]], relevant]]
    for _ in range(40):  # a whole percentage of a total that is not round
        unit, share = d.randrange(10**13, 10**16), d.randint(50, 99)
        yield [share * unit, (100 - share) * unit], [[["a"], {"a": 1, "b": 1}]]
    for separator in SEPARATORS:  # two ids, joined, spell a third
        joined = [separator.join(["a"] * n) for n in range(1, 7)]
        rankings = [joined[::-1], [joined[0], joined[2]], [joined[1]] * 2, [joined[3]]]
        yield [6, 5, 4, 3, 2, 1], [[ranking, {"a": 3, joined[1]: 1}] for ranking in rankings]
    for scale in (10**3, 10**6, 10**9, 10**12, 10**14, 10**16):  # whole percentages, and all but
        for share in (57, 58, 71, 99):
            for nudge in (-1, 0, 1):
                pair = [share * scale, (100 - share) * scale + nudge]
                yield pair, [[[doc_id], {"a": 1, "b": 1}] for doc_id in "ac"]
    for group in LOOKALIKES:
        yield list(range(10, 0, -1)), [[group, {doc_id: 1}] for doc_id in group]
    ids = [f"d{n}" for n in range(2999)]
    yield [1] * 3000, [[[*ids, "z"], {"z": 3}]]  # only the last rank gains
    yield [1] * 3000, [[["z", *ids[:-1], "z"], {"z": 1, "y": 1}]]  # an id returns after all others
    yield [1] * 3000, [[ids[:1530], {**dict.fromkeys(ids, 1), "z": 3}]]
    yield [2, 1], [[["a"] * 2999 + ["z"], {**dict.fromkeys(ids[1:], 0), "a": 1, "z": 3}]]
    yield [2, 1], [[["a"], {"a": 1}]] * 2999 + [[["a"], {"a": 1, "b": 2}]]
    # The greatest gain there can be, missed by the least.
    yield [10**18] * 2999 + [1], [[[*ids, "y"], dict.fromkeys([*ids, "z"], 3)]]
    yield [10**18] * 3000, [[ids[:1500], dict.fromkeys([*ids, "z"], 3)]]
