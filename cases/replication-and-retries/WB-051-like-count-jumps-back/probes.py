from hypothesis import strategies as st

changes = st.lists(
    st.sampled_from([(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)]), min_size=1, max_size=4
)


@st.composite
def gossip(draw):
    moments = {}
    for server in "abc"[: draw(st.integers(1, 3))]:
        history = [(0, 0)]
        for added, removed in draw(changes):
            history.append((history[-1][0] + added, history[-1][1] + removed))
        moments[server] = st.sampled_from([*history, None])
    heard = draw(st.lists(st.fixed_dictionaries(moments), max_size=5))
    return [
        {server: list(totals) for server, totals in sorted(message.items()) if totals}
        for message in heard
    ]


inputs = st.tuples(gossip())
