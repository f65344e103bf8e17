from hypothesis import strategies as st


def rows_from(sources):
    row = st.builds(
        lambda source, start, length: [source, start, start + length],
        st.sampled_from(sources),
        st.integers(0, 11),
        st.integers(1, 6),
    )
    return st.lists(row, max_size=7)


inputs = st.tuples(rows_from(["a", "b"]) | rows_from(["a", "b", "A", "B", "doc2", "doc10"]))


def check_range(rows):
    assert len(rows) <= 3000
    for source, start, end in rows:
        assert len(source) <= 200 and 0 <= start < end <= min(10**18, start + 100_000)


LOOKALIKES = [
    ["7", "07", "007", "10", "9", "7.0", "-7", "0"],
    ["", " ", "a", "a ", " a", "A", "a b", "None"],
    ["é", "e\u0301", "É", "f", "ß", "ss", "\uff5e", "\U0001f600"],
    ["doc", "doc:1", "doc-1", "doc/1", "doc1", "doc|1", "doc,1", "doc10", "doc2", "doc01"],
    [str(10**17 + n) for n in range(-3, 5)],
    ["x" * 199 + letter for letter in "hgfedcba"],
]


def draw_ids(d, count):
    if count <= 8 and d.chance(0.4):
        return d.sample(d.choice(LOOKALIKES), count)
    stem = "x" * d.pick(0, 0, 0, 0, 16, 188) if count <= 70 else ""
    return [stem + name for name in d.names(count, d.pick("abcdefgh", "0123456789", "aAbB"))]


def draw_wide(d):
    count = d.size("rows", 70, least=2)
    sources = draw_ids(d, d.pick(1, 2, 2, 3))
    places = [d.integer(0, 10**18 - 400) for _ in range(d.pick(1, 2, 3))]
    firsts = [d.choice(places) + d.randrange(count) for _ in range(count)]
    return ([[d.choice(sources), first, first + d.pick(1, 1, 2, 3, 300)] for first in firsts],)


def draw_shaped(d):
    joints = [" -> ", "->", ", ", *",|:/-_. \n\0"]  # names that hold each other, joined
    joined = ["a", "b", *(f"a{joint}b" for joint in joints), *(f"b{joint}a" for joint in joints)]
    yield ([[source, start, start + 1] for start in (1, 0) for source in joined],)
    yield ([["doc", n, n + 1] for n in range(3000)][::-1],)  # one chain
    yield ([["doc", 2 * n, 2 * n + 1] for n in range(3000)],)  # no two touch
    for group in LOOKALIKES:
        yield ([[source, start, start + 1] for start in (1, 0) for source in group],)
    others = [[f"d{n}", 0, 2] for n in range(2998)]
    yield ([["doc", 0, 1], *others, ["doc", 1, 3]],)  # a source returns after all the others
    for edge in (10**6, 10**9, 2**31, 2**32, 2**53, 2**53 + 1, 10**18 - 2):
        yield ([["a", edge + 1, edge + 2], ["b", 0, 1], ["a", edge - 3, edge]],)
        yield ([["a", 1, 2], ["a", edge, edge + 2], ["a", edge - 3, edge], ["b", 0, 1]],)
    yield ([["a", 1, 2], ["a", 100_000, 100_001], ["a", 0, 100_000]],)
    top = "\U0010ffff"
    extreme = [
        stem + end for stem in ("", "a") for end in ("", "\0", "\0\0", "\uffff", top, top * 2)
    ]
    extreme += [top * 200, top * 199 + "a", "\0" * 200, "\uff5e", "\U00010000", "\x7f", "\n", "a\n"]
    yield ([[source, start, start + 1] for start in (1, 0) for source in extreme],)
    last = [10**18 - 1, 10**18]
    yield ([[top * 200, *last], ["b", 0, 1], ["a", *last], ["a", 0, 1], ["", *last]],)
    yield ([["a", 10**18 - 100_000 * (n + 1), 10**18 - 100_000 * n] for n in range(11)],)
