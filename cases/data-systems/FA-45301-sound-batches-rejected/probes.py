from hypothesis import strategies as st


@st.composite
def batches(draw):
    ids = draw(st.lists(st.integers(0, 6), max_size=4))
    selection = draw(st.lists(st.integers(0, len(ids) - 1), max_size=4)) if ids else []
    right = len(selection)
    sizes = st.sampled_from([right, right, right, right, right + 1, max(right - 1, 0), len(ids), 0])
    values = draw(sizes)
    flags = draw(st.just(values) | sizes)
    return [
        ids,
        selection,
        draw(st.lists(st.integers(-2, 5), min_size=values, max_size=values)),
        draw(st.lists(st.booleans(), min_size=flags, max_size=flags)),
    ]


inputs = st.tuples(st.lists(batches(), max_size=3))


LOW, HIGH = -(2**63), 2**63 - 1

# Numbers that code likes to use for "none".
POWERS = [10**k for k in range(19)] + [2**k for k in (8, 15, 16, 31, 32, 53, 62)]
MARKS = sorted({sign * (n - less) for n in POWERS for sign in (1, -1) for less in (0, 1)})
MARKS = [LOW, LOW + 1, *MARKS, HIGH]


def check_range(batches):
    assert len(batches) <= 3000
    for ids, selection, values, valid in batches:
        assert all(len(items) <= 3000 for items in (ids, selection, values, valid))
        assert all(LOW <= number <= HIGH for number in ids + values)
        assert all(0 <= position < len(ids) for position in selection)
        assert all(isinstance(flag, bool) for flag in valid)


def draw_batch(d):
    ids = [d.integer(LOW, HIGH) for _ in range(d.size("ids", 300, least=1))]
    selection = [d.randrange(len(ids)) for _ in range(d.size("selected", 300))]
    counts = [len(selection)] * 2
    if d.chance(0.3):
        counts[d.randrange(2)] = d.pick(len(ids), len(selection) + 1, max(len(selection) - 1, 0))
    values = [d.integer(LOW, HIGH) for _ in range(counts[0])]
    return [ids, selection, values, [d.chance(0.7) for _ in range(counts[1])]]


def draw_wide(d):
    return ([draw_batch(d) for _ in range((d.size("batches", 70, least=1) + 3) // 4)],)


def draw_shaped(d):
    yield ([[list(range(260)), list(range(260)), [5] * 260, [True] * 259 + [False]]],)
    yield ([[MARKS, list(range(len(MARKS))), MARKS[::-1], [True] * len(MARKS)]],)
    yield ([[list(range(3000)), [2999, 0, 256, 1024, 2048], [1, 2, 3, 4, 5], [True] * 5]],)
    yield ([[[7, 8], [1, 0] * 1500, [5, 6, 7] * 1000, [True] * 2997 + [False, True, False]]],)
    for counts in [(3000, 2999, 3000), (3000, 3000, 2999), (2999, 3000, 3000), (1, 257, 1025)]:
        yield ([[[7], [0] * counts[0], [5] * counts[1], [True] * counts[2]]],)
    yield ([[[7], [0], [5], []]] * 1500 + [[[7], [0], [5], [True]]] * 1500,)
