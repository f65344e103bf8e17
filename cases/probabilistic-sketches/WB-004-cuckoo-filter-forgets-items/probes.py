from itertools import product

from hypothesis import strategies as st


def runs(size, slots):
    names = ["add"] * 5 + ["has", "remove"]
    choices = list(product(names, range(1, 8), range(size)))
    operation = st.sampled_from(choices).map(list)
    return st.tuples(
        st.just(size),
        st.just(slots),
        st.lists(st.integers(0, slots - 1), max_size=4),
        st.lists(operation, min_size=size * slots, max_size=size * slots + 7),
    )


shapes = [(2, 1), (2, 2), (4, 1), (4, 2), (1, 3)]

inputs = st.one_of([runs(size, slots) for size, slots in shapes])
