from hypothesis import strategies as st

points = st.sampled_from([(x, y) for x in range(-6, 10) for y in (0, 1, -2, 5)]).map(list)
centroids = st.lists(
    st.sampled_from([(0, 0), (6, 0), (-4, 0), (2, 4), (8, 2)]).map(list), min_size=1, max_size=3
)
ids = st.sampled_from("abcd")
adds = st.tuples(st.just("add"), ids, points).map(list)
removes = st.tuples(st.just("remove"), ids).map(list)
searches = st.tuples(st.just("search"), points, st.integers(1, 3), st.integers(1, 4)).map(list)
operations = st.builds(
    lambda first, middle, last: [*first, *middle, last],
    st.lists(adds, min_size=1, max_size=4),
    st.lists(adds | removes | searches, max_size=3),
    searches,
)


def border(names, left, right, x, k):
    """A point in each of two cells, and a query close to the line between them."""
    places = [[3 - left, 0], [3 + right, 0]]
    added = [["add", name, place] for name, place in zip(names, places, strict=True)]
    return [[0, 0], [6, 0]], 1, [*added, ["search", [x, 0], 2, k]]


gaps = st.integers(1, 4)
borders = st.builds(border, st.permutations("ab"), gaps, gaps, st.integers(2, 4), st.integers(1, 2))
scattered = st.tuples(centroids, st.sampled_from([1, 3, 3, 5]), operations)

inputs = st.sampled_from([scattered] * 3 + [borders]).flatmap(lambda chosen: chosen)


def check_range(centres, step, steps):
    assert 1 <= len(centres) <= 1200 and len(steps) <= 2000
    assert 1 <= step <= 10**12 and step % 2 == 1
    places = list(centres)
    for name, first, *rest in steps:
        assert len(rest) == {"remove": 0, "add": 1, "search": 2}[name]
        if name == "search":
            assert all(1 <= count <= 10**6 for count in rest)
            places.append(first)
        else:
            assert len(first) <= 200
            places += rest
    assert all(abs(x) <= 10**12 and abs(y) <= 10**12 for x, y in places)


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
    """A small probe that is renamed, scaled and shifted, and perhaps asked from far away."""
    centres, step, steps = d.small()
    names = dict(zip("abcd", draw_ids(d, 4), strict=True))
    scale = d.pick(1, d.integer(1, 5 * 10**10) | 1)
    shift, far = (d.pick(0, d.integer(-(10**12), 10**12)) for _ in "sf")

    def moved(point, away=0):
        return [point[0] * scale + shift + d.pick(0, 0, 1), point[1] * scale + away]

    wide = []
    for name, first, *rest in steps:
        if name == "search":
            wide.append([name, moved(first, far), *(d.pick(n, n, 10**6) for n in rest)])
        else:
            wide.append([name, names[first], *map(moved, rest)])
    return [moved(centre) for centre in centres], step * scale, wide


SEPARATORS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\0", ""]


def draw_shaped(d):
    many = [["add", f"p{n}", [n, 0]] for n in range(262)]
    line = [point for _, _, point in many]
    yield line, 1, [*many[258:], ["search", [0, 0], 260, 9]]  # probes is met and passed
    yield line[:260], 1, [*many[258:], ["search", [0, 0], 260, 9]]
    for count in (260, 262):  # and so is k
        asked = [["search", [x, 0], 2, 260] for x in (0, 300)]
        yield [[0, 0], [200, 0]], 31, [*many[:count], *asked, ["remove", "p259"], asked[1]]
    for separator in SEPARATORS:  # two ids, joined, spell a third
        joined = [separator.join(["a"] * n) for n in range(1, 7)]
        filed = [["add", name, [n, 0]] for n, name in enumerate(joined[::-1])]
        yield [[0, 0], [5, 0]], 1, [*filed, ["remove", joined[1]], ["search", [0, 0], 2, 9]]
    for big in (10**4, 10**6, 10**8, 10**9, 10**12):  # the later is nearer, by the least
        added = [["add", "a", [big, 1]], ["add", "b", [big, 0]], ["add", "c", [0, 0]]]
        yield [[big, 1], [big, 0]], 1, [*added, *(["search", [-big, 0], n, 3] for n in (1, 2))]
        step = big // 4 + 1
        halves = [["add", f"p{n}", [step // 2 + n, -(step // 2) - n]] for n in (0, 1)]
        yield [[0, 0]], step, [*halves, ["search", [1, 0], 1, 2]]
    for group in LOOKALIKES:
        added, search = [["add", name, [1, 0]] for name in group], ["search", [0, 0], 1, 10]
        yield [[0, 0]], 1, [*added, search, ["remove", group[0]], search]
    corner, opposite = [10**12] * 2, [-(10**12)] * 2
    yield [corner], 1, [["add", "a", opposite], ["search", opposite, 1, 1]]
    row = [[x, 0] for x in range(1200)]
    yield row, 1, [["add", "a", [1199, 0]], *(["search", [0, 0], n, 1] for n in (1199, 1200))]
    yield row[:300], 1, [["add", "a", [299, 0]], ["remove", "a"], ["search", [299, 0], 1, 1]]
    crowd = [["add", f"p{n}", [1, 0]] for n in range(1997)]
    ends = [["add", "p0", [2, 0]], ["search", [0, 0], 2, 10**6], ["search", [0, 0], 1, 257]]
    yield [[0, 0]], 1, [*crowd, *ends]
    # Every centroid is as far off as both axes allow, and the nearest is not the first.
    for end in (10**12, -(10**12)):
        far, inward = [-end, -end], end // 10**12
        centres = [[end, end], [end, end - inward]]
        added = [["add", "a", centres[0]], ["add", "b", centres[1]], ["add", "c", far]]
        yield centres, 3, [*added, *(["search", far, n, 3] for n in (1, 2))]
        # Rounding stores these beyond the range of the coordinates.
        added = [["add", name, [end, end]] for name in "ba"]
        yield [[end // 2] * 2], 10**12 - 1, [*added, ["search", far, 1, 2]]
