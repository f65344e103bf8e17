from hypothesis import strategies as st

keys = ["a", "b", "c"]
writes = st.sampled_from([(key, value) for key in keys for value in [0, 1, 2, None, None]])
batches = st.lists(writes.map(list), max_size=3)
names = st.sampled_from(["compact", "compact", "get", "scan", "write"])


@st.composite
def histories(draw):
    count = draw(st.sampled_from([3, 4, 5, 2, 1, 0]))
    first = [draw(batches) for _ in range(count)]
    operations = []
    for name in draw(st.lists(names, min_size=1, max_size=5)):
        if name == "compact" and count:
            slices = [(start, stop) for stop in range(1, count + 1) for start in range(stop)]
            start, stop = draw(st.sampled_from(slices))
            operations.append(["compact", start, stop])
            count -= stop - start - 1
        elif name == "write":
            operations.append(["write", draw(batches)])
            count += 1
        elif name == "get":
            operations.append(["get", draw(st.sampled_from(keys))])
        else:
            operations.append(["scan"])
    return first, operations


@st.composite
def late_deletions(draw):
    """A key is written once, somewhere among other runs, and deleted at the end."""
    others = st.sampled_from([[], [["b", 1]], [["b", None]], [["c", 2]]])
    first = [[list(write) for write in batch] for batch in draw(st.lists(others, max_size=4))]
    first.insert(draw(st.integers(0, len(first))), [["a", draw(st.sampled_from([1, 0, None]))]])
    first.append([["a", None]])
    count = len(first)
    operations = draw(st.sampled_from([[], [], [["compact", 0, 1]], [["write", [["a", 2]]]]]))
    start = count - draw(st.sampled_from([1, 1, 2]))
    return first, [*operations, ["compact", start, count], ["get", "a"]]


inputs = histories() | late_deletions()


LOW, HIGH = -(2**63), 2**63 - 1

# Numbers that code likes to use for "none".
POWERS = [10**k for k in range(19)] + [2**k for k in (8, 15, 16, 31, 32, 53, 62)]
MARKS = sorted({sign * (n - less) for n in POWERS for sign in (1, -1) for less in (0, 1)})
MARKS = [LOW, LOW + 1, *MARKS, HIGH]

ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(batches, operations):
    assert len(batches) <= 3000 and len(operations) <= 3000
    written = list(batches)
    count = len(batches)
    for name, *given in operations:
        assert len(given) == {"write": 1, "get": 1, "scan": 0, "compact": 2}[name]
        if name == "write":
            written += given
            count += 1
        elif name == "get":
            assert len(given[0]) <= 300
        elif name == "compact":
            start, stop = given
            assert 0 <= start < stop <= count, "a slice must be in range and not empty"
            count -= stop - start - 1
    for batch in written:
        assert len(batch) <= 3000
        for key, value in batch:
            assert len(key) <= 300 and (value is None or LOW <= value <= HIGH)


def draw_wide(d):
    """A small probe with other keys and values, on top of older runs."""
    first, small = d.small()
    word = dict(zip("abc", draw_names(d, 3), strict=True))
    wide = dict(enumerate(d.ids(3, LOW, HIGH))) | {None: None}

    def widened(batch):
        return [[word[key], wide[value]] for key, value in batch]

    choices = [[], [["a", 0]], [["b", 1]], [["c", None]]]
    older = d.choices(choices, k=d.size("older runs", 300) // 4 * 4)
    made = []
    for step in small:
        match step:
            case ["write", batch]:
                made.append(["write", widened(batch)])
            case ["get", key]:
                made.append(["get", word[key]])
            case ["compact", start, stop]:
                made.append(["compact", start + len(older), stop + len(older)])
    return [widened(batch) for batch in older + first], [*made, ["scan"]]


def draw_shaped(d):
    runs = [[["ab", 1]], *[[]] * 258, [["ab", None], ["cd", None]]]
    for start in (0, 258, 259):  # up to the last of 260 runs
        yield runs, [["compact", start, 260], ["get", "ab"], ["get", "ef"], ["scan"]]
    yield [*[[]] * 259, [["ab", 1]], [["ab", None]]], [["compact", 259, 261], ["scan"]]
    joints = [" -> ", "->", ", ", *",|:/-_. \n\0"]  # names that hold each other, joined
    joined = ["a", "b", *(f"a{joint}b" for joint in joints), *(f"b{joint}a" for joint in joints)]
    older = [[key, 1] for key in joined[:2]]
    markers = [[key, None] for key in joined]
    yield [older, markers], [["compact", 1, 2], ["scan"]]
    yield [[[key, 1] for key in joined[2:]], markers[:2]], [["compact", 1, 2], ["scan"]]
    many = d.names(3000)
    marked = [[key, value] for key, value in zip(many, MARKS, strict=False)]
    yield [marked], [["compact", 0, 1], ["scan"], *(["get", key] for key, _ in marked)]
    deep = [[["ab", 1], ["cd", 2]], *[[["ef", 3]]] * 2998, [["ab", None], ["gh", None]]]
    reads = [["get", "ab"], ["get", "cd"], ["scan"]]
    yield deep, [["compact", 2999, 3000], *reads, ["compact", 1, 3000], *reads]
    yield [*deep[1:-1], deep[0], deep[-1]], [["compact", 2999, 3000], ["compact", 0, 3000]]
    full, deleted = ([[key, value] for key in many] for value in (1, None))
    yield [full, deleted], [["compact", 1, 2], ["scan"], ["compact", 0, 2]]
    yield [full], [["compact", 0, 1], ["scan"], ["get", many[0]], ["get", many[-1]]]
    yield deep[:1], [*[["write", [["ab", None]]]] * 2996, ["compact", 1, 2997], *reads]
    yield deep[:1], [["write", [["ab", None]]], *[["compact", 1, 2]] * 1100, *reads]
    top = "\U0010ffff"
    extreme = [
        stem + end for stem in ("", "a") for end in ("", "\0", "\0\0", "\uffff", top, top * 2)
    ]
    extreme += [top * 300, top * 299 + "a", "\0" * 300, "\uff5e", "\U00010000", "\x7f", "\n", "a\n"]
    numbered = [[key, value] for value, key in enumerate(extreme)]
    gone = [[key, None] for key in extreme]
    gets = [["get", key] for key in extreme]
    yield [numbered], [["scan"], ["compact", 0, 1], ["scan"], *gets]
    for half in (numbered[::2], numbered[1::2]):
        yield [half, gone], [["compact", 1, 2], ["scan"], *gets, ["compact", 0, 2]]
    late = [["get", "ab"], ["compact", 0, 2], ["scan"]]  # a run's first write beats an older last
    yield [[["ab", 1]] * 2999 + [["ab", 2]], [["ab", 3]]], late
    added = [*[["write", []]] * 2995, ["write", [["cd", None]]]]  # nearly 6,000 runs
    yield [*[[]] * 2999, deep[0]], [*added, ["compact", 5995, 5996], *reads]
