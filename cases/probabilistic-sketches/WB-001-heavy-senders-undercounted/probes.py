from hypothesis import strategies as st


def streams(depth, width):
    columns = st.lists(st.integers(0, width - 1), min_size=depth, max_size=depth)
    event = st.tuples(columns, st.integers(0, 6)).map(list)
    return st.tuples(st.just(depth), st.just(width), st.lists(event, max_size=7))


sizes = [(2, 2), (2, 3), (3, 2), (3, 3), (4, 2), (1, 2), (2, 1)]

inputs = st.one_of([streams(depth, width) for depth, width in sizes])
