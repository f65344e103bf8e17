from hypothesis import strategies as st

DEPOTS = "ABCDE"
depots = st.sampled_from(DEPOTS)
lanes = st.sampled_from(
    [[start, end, rate] for start in DEPOTS for end in DEPOTS if start != end for rate in (0, 3, 9)]
)


@st.composite
def networks(draw):
    stops = draw(st.permutations(DEPOTS))[: draw(st.integers(1, 5))]
    trunk = [[stops[i - 1], stops[i], draw(st.integers(0, 2))] for i in range(1, len(stops))]
    network = draw(st.permutations(trunk + draw(st.lists(lanes, max_size=5))))
    fees = dict(draw(st.lists(st.tuples(depots, st.integers(0, 3)), max_size=2)))
    orders = st.sampled_from([[end, legs] for end in DEPOTS for legs in (2, 1, 3, 0, 4)])
    return network, fees, stops[0], [[stops[-1], 2], *draw(st.lists(orders, max_size=3))]


@st.composite
def long_hauls(draw):
    """One line of depots, with an order that has about enough legs to reach its end."""
    stops = "ABCDEFGH"[: draw(st.integers(5, 8))]
    line = [[stops[i - 1], stops[i], draw(st.integers(1, 2))] for i in range(1, len(stops))]
    order = [stops[-1], len(line) + draw(st.integers(-1, 2))]
    return draw(st.permutations(line)), {"B": draw(st.integers(0, 1))}, "A", [order]


@st.composite
def rival_routes(draw):
    """A direct lane to every depot, and several cheaper ways round to the last of them."""
    rates = st.integers(0, 4)
    network = [["A", "B", draw(rates)], ["A", "C", draw(st.sampled_from([9, 7, 4, 1]))]]
    network += [["A", "D", draw(st.sampled_from([20, 12, 8]))]]
    network += [["B", "C", draw(rates)], ["C", "D", draw(rates)]]
    network += [["B", "D", draw(st.sampled_from([12, 9, 5, 2]))]]
    fees = {"B": draw(st.integers(0, 3)), "C": draw(st.integers(0, 3))}
    return draw(st.permutations(network)), fees, "A", [["D", draw(st.sampled_from([3, 2]))]]


kinds = [networks()] * 5 + [long_hauls(), rival_routes(), rival_routes()]
inputs = st.sampled_from(kinds).flatmap(lambda kind: kind)
