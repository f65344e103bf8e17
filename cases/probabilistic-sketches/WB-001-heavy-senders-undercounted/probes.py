from hypothesis import strategies as st


def streams(depth, width):
    columns = st.lists(st.integers(0, width - 1), min_size=depth, max_size=depth)
    event = st.tuples(columns, st.integers(0, 6)).map(list)
    return st.tuples(st.just(depth), st.just(width), st.lists(event, max_size=7))


sizes = [(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (1, 2), (2, 1)]

inputs = st.one_of([streams(depth, width) for depth, width in sizes])


def check_range(depth, width, events):
    assert 1 <= depth <= 100 and width >= 1 and depth * width <= 20_000
    assert len(events) <= 3000
    for columns, amount in events:
        assert len(columns) == depth and all(0 <= column < width for column in columns)
        assert 0 <= amount <= 10**18


def draw_wide(d):
    depth, width = d.size("depth", 100, least=1), d.size("width", 5000, least=1)
    used = [0, width - 1, d.randrange(width)]
    items = [d.choices(used, k=depth) for _ in range(4)]
    count = d.size("events", 300, least=2)
    return depth, width, [[d.choice(items), d.integer(0, 10**18)] for _ in range(count)]


def draw_shaped(d):
    yield 2, 2, [[[0, n % 2], 10**18] for n in range(2999)] + [[[1, 1], 1]]
    yield 1, 20_000, [[[column], 3] for column in (19_999, 16_384, 10_000, 0, 19_999)]
    yield 2, 10_000, [[[9999, 0], 2], [[1000, 9999], 5], [[9999, 9999], 4], [[1024, 0], 1]]
    yield 100, 2, [[[0] * 100, 5], [[0] * 99 + [1], 2]]  # only the last row is low
    yield 2, 2100, [[[n % 2100, 0], 1] for n in range(2101)]  # an item returns after many others
