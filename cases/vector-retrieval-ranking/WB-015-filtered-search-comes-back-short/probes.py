from itertools import product

from hypothesis import strategies as st

vectors = st.sampled_from(list(product(range(-1, 4), range(-1, 3), range(2)))).map(list)
rows = st.tuples(st.sampled_from(["en", "en", "en", "de"]), vectors)


@st.composite
def searches(draw):
    drawn = draw(st.lists(rows, max_size=5) | st.lists(rows, min_size=5, max_size=9))
    query = draw(vectors)
    ids = draw(st.permutations("abcdefghi"[: len(drawn)]))
    documents = [[doc_id, *row] for doc_id, row in zip(ids, drawn, strict=True)]
    language = draw(st.sampled_from(["en", "de", "de"]))
    return documents, query, language, draw(st.sampled_from([1, 1, 1, 2, 2, 3, 5, 0]))


def rare_language(crowd, score):
    """The only German document ranks below all the English ones."""
    english = [[f"e{n}", "en", [score + 1]] for n in range(crowd)]
    return [["d", "de", [score]], *english], [1], "de", 1


# Many sizes, so that a counterexample is never much longer than it has to be.
crowds = st.sampled_from([4, 5, 6, 8, 11, 16, 21, 32, 51, 101])
rare = st.builds(rare_language, crowds, st.integers(-2, 7))

inputs = st.sampled_from([searches()] * 4 + [rare]).flatmap(lambda chosen: chosen)


def check_range(documents, query, language, k):
    assert len(documents) <= 3000 and 1 <= len(query) <= 2048 and 0 <= k <= 10**6
    assert len({doc[0] for doc in documents}) == len(documents), "the ids must be distinct"
    for doc_id, written_in, vector in [*documents, ["", language, query]]:
        assert len(doc_id) <= 200 and len(written_in) <= 200 and len(vector) == len(query)
        assert all(abs(value) <= 10**12 for value in vector)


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
    count, length = d.size("documents", 300, least=2), d.size("length", 70, least=1)
    query, common = ([d.integer(-(10**12), 10**12) for _ in range(length)] for _ in "qc")
    if d.chance(0.6):  # large scores that are equal or one apart
        drawn = [[*common, d.randint(0, 2)] for _ in range(count)]
        query.append(d.pick(1, -1))
    else:
        drawn = [[d.integer(-(10**12), 10**12) for _ in query] for _ in range(count)]
    language = d.pick("en", "en", "en-GB", "fil", "")
    other = d.pick("de", "EN", "en-US", "en_GB", "en ", "fi", "en", "")
    documents = [
        [doc_id, d.pick(language, language, other), vector]
        for doc_id, vector in zip(draw_ids(d, count), drawn, strict=True)
    ]
    return documents, query, language, d.pick(count, d.randint(1, count), d.integer(0, 10**6))


SEPARATORS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\0", ""]


def draw_shaped(d):
    many = [[f"d{n}", "en", [-n]] for n in range(270)]
    for count in (259, 260, 261, 270):  # k is missed, met and passed
        yield [["z", "de", [1]], *many[:count]], [1], "en", 260
    yield many, [-1], "en", 260
    yield [[doc_id, "en", [0] * 259 + [n]] for n, doc_id in enumerate("ab")], [1] * 260, "en", 2
    for separator in SEPARATORS:  # two ids, joined, spell a third
        joined = [separator.join(["a"] * n) for n in range(1, 7)]
        mixed = [[doc_id, joined[n % 2], [1]] for n, doc_id in enumerate(joined[::-1])]
        for language in joined[:2]:
            yield mixed, [1], language, 6
    crowd = [[f"e{n}", "en", [2]] for n in range(2999)]
    yield [*crowd, ["d", "de", [1]]], [1], "de", 1
    yield [*crowd, ["z", "en", [3]]], [1], "en", 10**6
    yield crowd[:400], [1], "en", 300
    for group in LOOKALIKES:
        yield [[doc_id, "en", [1]] for doc_id in group], [1], "en", 10
        for language in group[:2]:
            yield [[f"d{n}", name, [1]] for n, name in enumerate(group)], [1], language, 10
    for big in (10**12, -(10**12)):  # only the last axis tells them apart
        pair = [[doc_id, "en", [big] * 2047 + [n]] for n, doc_id in enumerate("ab")]
        yield pair, [10**12] * 2047 + [1], "en", 2
        # Every score is at the end of its range, or next to it.
        ends = [["a", "en", [big] * 2048], ["b", "en", [big] * 2047 + [big - big // 10**12]]]
        yield ends, [-(10**12)] * 2048, "en", 2
