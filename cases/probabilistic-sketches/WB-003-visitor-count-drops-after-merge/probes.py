from hypothesis import strategies as st


def sketches(p):
    rank = st.sampled_from([0] * (2 + 3 * p) + list(range(1, 10 - p)))
    return st.lists(rank, min_size=2**p, max_size=2**p)


sketch = st.one_of([sketches(p) for p in range(5)])
hashes = st.integers(0, 255) | st.sampled_from([0, 1, 16, 64, 127, 128, 255])


def quiet_day(p, index, rank, size):
    """One visitor, so that no other register hides what becomes of theirs."""
    registers = [0] * 2**p
    registers[index % 2**p] = rank
    return [registers, [0] * size], []


busy = st.tuples(st.lists(sketch, min_size=1, max_size=3), st.lists(hashes, max_size=2))
quiet = st.builds(
    quiet_day, st.integers(3, 4), st.integers(0, 15), st.integers(1, 5), st.integers(1, 2)
)

inputs = busy | quiet


def check_range(given, further):
    assert 1 <= len(given) <= 3000 and len(further) <= 3000
    assert all(0 <= value <= 255 for value in further)
    for registers in given:
        assert len(registers) in (1, 2, 4, 8, 16)
        assert all(0 <= rank <= 10 - len(registers).bit_length() for rank in registers)


def one_visitor(p, index, rank):
    return [rank * (place == index) for place in range(2**p)]


def draw_wide(d):
    least, given = d.randint(0, 4), []
    for _ in range(d.size("sketches", 300, least=1)):
        p = d.randint(least, 4)
        given.append(one_visitor(p, d.randrange(2**p), d.pick(1, 9 - p, d.randint(0, 9 - p))))
    return given, [d.getrandbits(8) & d.getrandbits(8) for _ in range(d.size("hashes", 300))]


def draw_shaped(d):
    for p in range(5):  # each register into each smaller size, and each length of hash
        for smaller in range(p):
            for index in range(2**p):
                yield [one_visitor(p, index, 9 - p), [0] * 2**smaller], []
        for bits in range(9):
            yield [[0] * 2**p], [2**bits % 256]
            yield [[0] * 2**p], [2**bits - 1]
    # Only the first and the last of many leave a mark.
    yield [[5, 0, 0, 0], *[[0, 1, 0, 0]] * 2998, [0, 7]], []
    yield [[0, 0]], [1, *[127] * 2998, 128]
    yield [[0, 0]] * 299 + [[0, 0, 3, 0]], [255] * 299 + [0]
