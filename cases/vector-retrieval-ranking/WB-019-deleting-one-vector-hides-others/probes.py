from itertools import pairwise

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


@st.composite
def level_paths(draw):
    """A path whose nodes are equally far from the query, but for the last, which is on it."""
    size = draw(st.integers(2, 4))
    ring = draw(st.permutations([(0, 1), (1, 0), (2, 1), (1, 2)]))
    places = [list(place) for place in [*ring[:size], (1, 1)]]
    path = [0, *draw(st.permutations(range(1, size))), size]
    edges = [list(edge) for edge in pairwise(path)]
    deleted = draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=2, unique=True))
    search = ["search", [1, 1], draw(st.integers(1, 2))]
    return places, edges, [*(["delete", node] for node in deleted), search]


@st.composite
def outward_paths(draw):
    """A path that leads away from the query, with a deleted node somewhere along it."""
    size = draw(st.integers(3, 6))
    places = [[x, 0] for x in range(size)]
    edges = [list(edge) for edge in pairwise(range(size))]
    search = ["search", [0, draw(st.integers(0, 1))], draw(st.integers(2, 5))]
    return places, edges, [["delete", draw(st.integers(1, size - 2))], search]


kinds = [graphs()] * 5 + [level_paths(), level_paths(), outward_paths()]

inputs = st.sampled_from(kinds).flatmap(lambda chosen: chosen)
