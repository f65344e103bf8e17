from hypothesis import strategies as st

starts = st.integers(0, 12) | st.integers(94, 102)
spans = st.builds(lambda start, length: [start, start + length], starts, st.integers(1, 7))

inputs = st.tuples(st.lists(spans, max_size=7))


def check_range(cited):
    assert len(cited) <= 5000
    assert all(0 <= start < end <= min(10**18, start + 100_000) for start, end in cited)


def draw_wide(d):
    count = d.size("spans", 70, least=1)
    if count <= 6 and d.chance(0.4):  # a small probe far along, with its gaps of one
        shift = d.integer(0, 10**18 - 110)
        return ([[start + shift, end + shift] for start, end in d.small()[0]],)
    places = [d.integer(0, 10**18 - 400) for _ in range(3)]
    firsts = [d.choice(places) + d.randrange(count) for _ in range(count)]
    return ([[first, first + d.pick(1, 1, 2, 3, 300)] for first in firsts],)


def draw_shaped(d):
    yield ([[n, n + 1] for n in range(5000)][::-1],)  # one chain
    yield ([[2 * n, 2 * n + 1] for n in range(5000)],)  # no two touch
    yield ([*([2 * n, 2 * n + 1] for n in range(1200)), [1, 2398]],)  # the last joins them all
    for edge in (10**6, 10**9, 2**31, 2**32, 2**53, 2**53 + 1, 10**18 - 2):
        yield ([[edge + 1, edge + 2], [edge - 3, edge]],)
        yield ([[1, 2], [edge, edge + 2], [edge - 3, edge]],)
    yield ([[1, 2], [100_000, 100_001], [0, 100_000]],)
