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

inputs = st.tuples(centroids, st.sampled_from([1, 3, 3, 5]), operations)
