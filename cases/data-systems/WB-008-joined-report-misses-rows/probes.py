from collections import Counter

from hypothesis import strategies as st

keys = st.sampled_from([0, 1, 2, -1, 10, None])


@st.composite
def tables(draw):
    ids = draw(st.lists(st.integers(0, 12), max_size=6, unique=True))
    return [[row_id, draw(keys)] for row_id in ids]


inputs = st.tuples(tables(), tables())


LOW, HIGH = -(2**63), 2**63 - 1

# Numbers that code likes to use for "none".
POWERS = [10**k for k in range(19)] + [2**k for k in (8, 15, 16, 31, 32, 53, 62)]
MARKS = sorted({sign * (n - less) for n in POWERS for sign in (1, -1) for less in (0, 1)})
MARKS = [LOW, LOW + 1, *MARKS, HIGH]


def check_range(left, right):
    for table in (left, right):
        assert len(table) <= 3000
        assert len(dict(table)) == len(table), "the ids must be distinct within a table"
        assert all(LOW <= row_id <= HIGH for row_id, _ in table)
        assert all(key is None or LOW <= key <= HIGH for _, key in table)
    matches = Counter(key for _, key in right if key is not None)
    assert sum(matches[key] for _, key in left) <= 5000


def draw_wide(d):
    base = d.integer(LOW + 1, HIGH - 1)
    far = base - d.pick(2**32, 2**61 - 1) * (1 if base > 0 else -1)
    pool = [base, base, base, base + 1, d.pick(base - 1, far), d.integer(LOW, HIGH), None]
    return tuple(
        [[row_id, d.choice(pool)] for row_id in d.ids(d.size(side, 300, least=2), LOW, HIGH)]
        for side in ("left", "right")
    )


def having(key, count):
    return [[row_id, key] for row_id in range(count)]


def draw_shaped(d):
    rows = [[row_id, row_id] for row_id in range(260)]
    for other in ([[1, 259], [2, 259], [3, 260]], [[1, 260]], rows):  # one table runs out
        yield rows, other
        yield other, rows
    marked = [[row_id, key] for row_id, key in zip(MARKS, MARKS[::-1], strict=True)]
    yield [*marked, [5, None]], [[5, None], *marked]
    edges = [[HIGH, 0], [LOW, 1]]  # the next key outweighs any gap in ids
    yield edges, [[1, 0], [2, 1]]
    yield [[1, 0], [2, 1]], edges
    yield [[1, 0], [0, 0]], [[HIGH, 0], [LOW, 0]]
    apart = [[row_id, row_id] for row_id in range(3000)]
    for one, other in [(having(7, 1), having(7, 3000)), (apart, [[1, 2999], [2, 0], [3, 2999]])]:
        yield one, other
        yield other, one
    yield having(7, 70), having(7, 71)
    yield apart[:2100], apart[:2100]
    yield having(HIGH, 2), having(HIGH, 2500)  # as many pairs as there may be
    corners = [[HIGH, HIGH], [HIGH - 1, HIGH], [LOW + 1, LOW], [LOW, LOW], [0, None]]
    yield corners, corners[::-1]
