from hypothesis import strategies as st

points = st.sampled_from([(x, y) for x in range(6) for y in range(3)]).map(list)
searches = st.tuples(st.just("search"), points, st.sampled_from([1, 2, 2, 3, 4])).map(list)


@st.composite
def graphs(draw):
    size = draw(st.sampled_from([1, 3, 4, 4, 5, 5, 6, 7]))
    places = [draw(points) for _ in range(size)]
    edges = []
    for node in range(1, size):
        before = node - 1
        other = draw(st.integers(0, before))
        ends = draw(st.sampled_from([[before], [before], [other], [other], [before, other], []]))
        edges += [[end, node] if (end + node) % 3 else [node, end] for end in sorted(set(ends))]
    deletes = st.integers(0, size - 1).map(lambda node: ["delete", node])
    operations = draw(st.lists(deletes, max_size=3)) + draw(
        st.lists(deletes | searches, max_size=2)
    )
    return places, edges, [*operations, draw(searches)]


inputs = graphs()
