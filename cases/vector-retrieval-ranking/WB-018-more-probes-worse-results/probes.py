from hypothesis import strategies as st

points = st.sampled_from([(x, y) for x in range(-6, 10) for y in (0, 1, -2, 5)]).map(list)
centroids = st.lists(
    st.sampled_from([(0, 0), (6, 0), (-4, 0), (2, 4), (8, 2)]).map(list), min_size=1, max_size=3
)
ids = st.sampled_from("abcd")
adds = st.tuples(st.just("add"), ids, points).map(list)
removes = st.tuples(st.just("remove"), ids).map(list)
searches = st.tuples(st.just("search"), points, st.integers(1, 3), st.integers(1, 4)).map(list)
operations = st.builds(
    lambda first, middle, last: [*first, *middle, last],
    st.lists(adds, min_size=1, max_size=4),
    st.lists(adds | removes | searches, max_size=3),
    searches,
)


def border(names, left, right, x, k):
    """A point in each of two cells, and a query close to the line between them."""
    places = [[3 - left, 0], [3 + right, 0]]
    added = [["add", name, place] for name, place in zip(names, places, strict=True)]
    return [[0, 0], [6, 0]], 1, [*added, ["search", [x, 0], 2, k]]


gaps = st.integers(1, 4)
borders = st.builds(border, st.permutations("ab"), gaps, gaps, st.integers(2, 4), st.integers(1, 2))
scattered = st.tuples(centroids, st.sampled_from([1, 3, 3, 5]), operations)

inputs = st.sampled_from([scattered] * 3 + [borders]).flatmap(lambda chosen: chosen)
