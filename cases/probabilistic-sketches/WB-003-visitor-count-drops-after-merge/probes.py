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
