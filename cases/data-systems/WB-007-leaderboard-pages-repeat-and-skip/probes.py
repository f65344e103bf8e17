from hypothesis import strategies as st

ids = st.sampled_from([0, 1, 2, 3, 4, 9, 10, 21, 5000])
scores = st.integers(-1, 3)


@st.composite
def pages(draw):
    players = [[row_id, draw(scores)] for row_id in draw(st.lists(ids, max_size=7, unique=True))]
    cursors = st.none() | st.tuples(scores, ids).map(list)
    if players:
        cursors |= st.sampled_from([[score, row_id] for row_id, score in players])
    return players, draw(cursors), draw(st.integers(1, 4))


inputs = pages()


def check_range(players, cursor, limit):
    assert len(players) <= 3000 and 1 <= limit <= 10**6
    assert len(dict(players)) == len(players), "the ids must be distinct"
    for one, other in players if cursor is None else [*players, cursor]:
        assert abs(one) <= 10**19 and abs(other) <= 10**19


def draw_wide(d):
    base = d.integer(1 - 10**19, 10**19 - 1)
    levels = [base, base, base + 1, base - 1, d.integer(-(10**19), 10**19)]
    drawn = d.ids(d.size("players", 300) + 2, d.pick(0, 0, -(10**19)), 10**19)
    players = [[row_id, d.choice(levels)] for row_id in drawn]
    row_id, score = d.choice(players)
    moved = [d.choice(levels), row_id + d.pick(0, 1, -1)]
    limit = d.pick(1, 2, len(players) // 2, len(players) - 1, len(players), d.integer(1, 10**6))
    return players, d.pick(None, [score, row_id], [score, row_id], moved), limit


def draw_shaped(d):
    board = [[row_id, row_id // 2] for row_id in range(263)]
    for count in (259, 260, 261, 263):  # around a page of 260
        yield board[:count], None, 260
    for cursor in ([0, 1], [0, 0], [1, 3], [130, 261]):
        yield board, cursor, 260
    level = [[row_id, 7] for row_id in range(3000)]
    yield level[::-1], None, 2999
    yield level, [7, 2996], 2
    yield [[row_id, row_id] for row_id in range(3000)], [2500, 2500], 2500
    yield level[:300], [7, 0], 299
    for score in (0, 10**19 - 1, -(10**19)):  # one point outweighs the widest gap between ids
        for low in (0, -(10**19)):
            players = [[low, score], [10**19, score + 1], [10**19 - 1, score], [low + 1, score]]
            for cursor in (None, [score + 1, 10**19], [score, low], [score, 10**19 - 1]):
                yield players, cursor, 3
    corners = [
        [-(10**19), 10**19],
        [1 - 10**19, 10**19],
        [10**19 - 1, -(10**19)],
        [10**19, -(10**19)],
    ]
    for cursor in (None, *(corner[::-1] for corner in corners)):  # the first and last places of all
        for limit in (1, 3, 10**6):
            yield corners[::-1], cursor, limit
    yield level, None, 3000
