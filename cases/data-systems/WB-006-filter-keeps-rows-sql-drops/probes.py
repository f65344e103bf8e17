from hypothesis import strategies as st

values = st.sampled_from([0, 1, -2, 1000, None])


@st.composite
def tables(draw):
    ids = draw(st.lists(st.integers(1, 9), max_size=5, unique=True))
    return [[row_id, draw(values)] for row_id in ids]


subqueries = st.lists(values, max_size=4) | st.lists(st.sampled_from([None, 0]), max_size=2)

inputs = st.tuples(tables(), st.sampled_from(["NOT IN", "IN", "NOT IN"]), subqueries)


LOW, HIGH = -(2**63), 2**63 - 1

# Numbers that code likes to use for "none".
POWERS = [10**k for k in range(19)] + [2**k for k in (8, 15, 16, 31, 32, 53, 62)]
MARKS = sorted({sign * (n - less) for n in POWERS for sign in (1, -1) for less in (0, 1)})
MARKS = [LOW, LOW + 1, *MARKS, HIGH]


def check_range(rows, operator, subquery):
    assert operator in ("IN", "NOT IN") and len(rows) <= 3000 and len(subquery) <= 3000
    assert len(dict(rows)) == len(rows), "the ids must be distinct"
    assert all(LOW <= row_id <= HIGH for row_id, _ in rows)
    assert all(value is None or LOW <= value <= HIGH for value in [*dict(rows).values(), *subquery])


def draw_wide(d):
    subquery = [d.integer(LOW, HIGH) for _ in range(d.size("subquery", 300))]
    rows = []
    for row_id in d.ids(d.size("rows", 300, least=1), LOW, HIGH):
        near = d.choice(subquery or [0]) + d.pick(0, 0, 0, 1, -1, 2**32, 2**61 - 1)
        near = max(LOW, min(near, HIGH))
        rows.append([row_id, d.pick(None, near, near, near, d.integer(LOW, HIGH))])
    if d.chance(0.25):
        subquery.insert(d.randint(0, len(subquery)), None)
    return rows, d.pick("IN", "NOT IN"), subquery


def draw_shaped(d):
    for operator in ("IN", "NOT IN"):  # every one of 260 comparisons agrees
        for subquery in (list(range(260)), [5] * 260, [None] * 260):
            yield [[1, 259], [2, 260], [3, 5], [4, None]], operator, subquery
    marked = [[row_id, value] for row_id, value in zip(MARKS, MARKS[::-1], strict=True)]
    ends = [[1, 0], [2, 1500], [3, 2999], [4, 3000], [5, None]]
    long = [[row_id, 5] for row_id in range(2998)] + [[-1, 6], [-2, None]]
    for operator in ("IN", "NOT IN"):
        for subquery in ([None], [5], MARKS):
            yield [*marked, [5, None], [6, 5], [7, 6]], operator, subquery
        yield ends, operator, list(range(3000))
        yield long, operator, [5 if operator == "IN" else 6]
    yield ends, "NOT IN", [*range(2999), None]
    yield ends, "NOT IN", [None, *range(2999)]
