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
