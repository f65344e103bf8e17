from hypothesis import strategies as st

vectors = st.sampled_from([(x, y) for x in range(-2, 4) for y in range(-2, 4)]).map(list)
# Along the axes, documents are often unrelated or opposed.
axes = st.sampled_from([(n, 0) for n in (1, -1, 4, -4)] + [(0, n) for n in (1, -1, 3, -5)]).map(
    list
)


@st.composite
def documents(draw):
    drawn = draw(
        st.lists(vectors, min_size=3, max_size=6)
        | st.lists(vectors, max_size=4)
        | st.lists(axes, min_size=4, max_size=6, unique_by=tuple)
    )
    ids = draw(st.permutations("abcdef"[: len(drawn)]))
    return [[doc_id, vector] for doc_id, vector in zip(ids, drawn, strict=True)]


inputs = st.tuples(
    documents(), vectors, st.integers(0, 10), st.sampled_from([2, 3, 4, 4, 6, 6, 1, 0])
)


def check_range(given, query, weight, k):
    assert len(given) <= 3000 and 1 <= len(query) <= 2048
    assert 0 <= weight <= 10 and 0 <= k <= 100
    assert len(dict(given)) == len(given), "the ids must be distinct"
    for doc_id, vector in [*given, ["", query]]:
        assert len(doc_id) <= 200 and len(vector) == len(query)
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
    count, length = d.size("documents", 33, least=3), d.size("length", 33, least=1)
    if count > 6 or length > 6 or d.chance(0.2):
        query, *drawn = (
            [d.integer(-(10**12), 10**12) for _ in range(length)] for _ in range(count + 1)
        )
        weight = d.randint(0, 10)
    else:  # a small probe, scaled or with a large axis in common, keeps its ties
        given, query, weight, _ = d.small()
        big = d.integer(1, 2 * 10**11)
        scale, common = d.pick((big, []), (1, [big]))
        drawn = [[*(value * scale for value in vector), *common] for _, vector in given]
        query = [*(value * scale for value in query), *(d.pick(n, -n) for n in common)]
    given = [list(pair) for pair in zip(draw_ids(d, len(drawn)), drawn, strict=True)]
    return given, query, weight, d.pick(100, len(given), 3)


SEPARATORS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\0", ""]


def draw_shaped(d):
    yield [[f"d{n}", [n // 258, n // 259]] for n in range(260)], [1, 1], 5, 3
    yield [[doc_id, [0] * 259 + [n]] for n, doc_id in enumerate("ab")], [1] * 260, 5, 2
    for separator in SEPARATORS:  # two ids, joined, spell a third
        joined = [separator.join(["a"] * n) for n in range(1, 7)]
        for _ in range(4):
            yield (
                [[doc_id, [d.randint(-9, 9) for _ in "xyz"]] for doc_id in joined],
                [1, 1, 1],
                2,
                6,
            )
    crowd = [[f"d{n}", [0, 2, 0]] for n in range(2998)]
    yield [["a", [0, 3, 0]], *crowd, ["z", [1, 0, 0]]], [1, 1, 1], 5, 2
    # The first pick keeps its copy out to the very end.
    yield [["a", [5, 0, 0]], ["b", [5, 0, 0]], *crowd[:100]], [1, 1, 1], 5, 100
    # A pick late in the list keeps its copy out too.
    late = [[doc_id, [3, 0, 0]] for doc_id in "xy"] + [["z", [0, 0, 1]]]
    yield [*crowd[:97], *late], [1, 20, 1], 5, 100
    for group in LOOKALIKES:
        yield [[doc_id, [1]] for doc_id in group], [1], 5, 10
    for big in (10**12, -(10**12)):  # only the last axis tells them apart
        given = [[doc_id, [big] * 2047 + [n]] for n, doc_id in enumerate("ab")]
        yield given, [10**12] * 2047 + [1], 5, 2
        opposed = [["a", [big] * 9], ["b", [-big] * 8 + [0]], ["c", [-big] * 9]]
        yield opposed, [big] * 9, 1, 3
    # Relevance and redundancy are at the ends of their ranges, or next to them.
    top, near, bottom = [10**12] * 2048, [10**12] * 2047 + [10**12 - 1], [-(10**12)] * 2048
    for weight in (0, 5, 10):
        yield [["a", top], ["b", top], ["c", near]], bottom, weight, 3
    yield [["a", bottom], ["b", near], ["c", top]], bottom, 0, 3
