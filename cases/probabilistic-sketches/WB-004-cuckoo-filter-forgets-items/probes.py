from itertools import product

from hypothesis import strategies as st


def runs(size, slots):
    names = ["add"] * 5 + ["has", "remove"]
    choices = list(product(names, range(8), range(size)))
    operation = st.sampled_from(choices).map(list)
    slot = st.integers(0, slots - 1)
    return st.tuples(
        st.just(size),
        st.just(slots),
        st.lists(slot, max_size=3) | st.lists(slot, min_size=4, max_size=9),
        st.lists(operation, min_size=size * slots, max_size=size * slots + 7),
    )


def chain(size, slots, draws):
    """Fill all buckets but the last, so that the only room is a long walk away."""
    adds = [["add", home ^ (home + 1), home] for home in range(size - 1) for _ in range(slots)]
    return size, slots, draws, [*adds, ["add", size, 0], ["has", size, 0]]


def chains(size, slots):
    draws = st.lists(st.integers(0, slots - 1), min_size=size - 2, max_size=size + 2)
    return st.builds(chain, st.just(size), st.just(slots), draws)


def detour(turns, last):
    """An even fingerprint has one bucket of the two, so the walk circles there."""
    return 2, 2, [0] * turns + [last], [["add", 2, 0], ["add", 3, 0], ["add", 4, 0]]


def copies(slots, added, removed):
    """Store a few fingerprints several times over, then remove one."""
    return 2, slots, [0], [*(["add", *item] for item in added), ["remove", *removed]]


item = st.sampled_from(list(product([1, 3], range(2))))
shapes = [(2, 1), (2, 2), (4, 1), (4, 2), (1, 3)]

inputs = st.one_of(
    *(runs(size, slots) for size, slots in shapes),
    chains(4, 2),
    chains(8, 1),
    st.builds(detour, st.integers(0, 12), st.integers(0, 1)),
    st.builds(copies, st.integers(2, 3), st.lists(item, min_size=3, max_size=5), item),
)


def check_range(size, slots, draws, operations):
    assert 1 <= size <= 4096 and size & (size - 1) == 0 and 1 <= slots <= 100
    assert len(draws) <= 2000 and all(0 <= slot < slots for slot in draws)
    assert len(operations) <= 3000
    for name, fingerprint, home in operations:
        assert name in ("add", "has", "remove") and 0 <= fingerprint < 2**64 and 0 <= home < size


def draw_wide(d):
    size, slots = d.pick(1, 2, 2, 4, 8), d.pick(1, 1, 2, 3)
    draws = [d.randrange(slots) for _ in range(d.size("draws", 300))]
    pool = d.ids(3, 0, 2**64 - 1)
    pool.append(pool[0] ^ d.pick(1, 2**8, 2**16, 2**32, 2**63))
    homes = [d.randrange(size), d.randrange(size)]
    names = d.choices(["add", "has", "remove"], [4, 1, 1], k=d.size("operations", 300) + 3)
    return size, slots, draws, [[name, d.choice(pool), d.choice(homes)] for name in names]


def draw_shaped(d):
    walk = [["add", home ^ (home + 1), home] for home in range(2000)]
    for draws in (2000, 1999):  # the only room is just within reach, and just out of it
        yield 2048, 1, [0] * draws, [*walk, ["add", 2048, 0], ["has", 2048, 0]]
    yield 2, 2, [0] * 1999 + [1], [["add", 2, 0], ["add", 3, 0], ["add", 4, 0]]
    for slots in (4, 5, 9, 17, 100):
        adds = [["add", 1000 + 2 * n + (n == slots - 1), 0] for n in range(slots)]
        yield 2, slots, [slots - 1], [*adds, ["add", 2, 0], ["add", 4, 0], ["remove", 2, 0]]
    names = ["add"] * 3 + ["has", "remove"] * 3
    for fingerprint in (0, 1, 255, 2**16 - 1, 2**32 - 1, 2**63 - 1, 2**64 - 1, 10**9, 10**18):
        yield 1, 1, [0], [[name, fingerprint, 0] for name in names]
    yield 4096, 1, [0], [[name, 2**64 - 3, 4095] for name in names[:5]]
    yield 1, 2, [], [["add", 5, 0], *[["has", 7, 0]] * 2998, ["remove", 5, 0]]
