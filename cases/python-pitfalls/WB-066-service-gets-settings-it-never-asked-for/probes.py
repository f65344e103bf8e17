from hypothesis import strategies as st

ENTRIES = [
    ("db", {"pool": 2}),
    ("db", {"pool": 0, "hosts": ["a"]}),
    ("db", {"hosts": ["b"]}),
    ("db", {"tls": {"port": 1}}),
    ("db", {"tls": {"keys": ["a"]}}),
    ("db", {}),
    ("db", 0),
    ("tags", ["a"]),
    ("tags", ["b", "a"]),
    ("tags", []),
    ("cpu", 1),
    ("cpu", 4),
]
OVERRIDES = [
    ["db.pool", 5],
    ["db.hosts", ["c"]],
    ["db.tls.port", 7],
    ["db.tls.keys", ["c"]],
    ["db.tls", 0],
    ["db", {"pool": 3}],
    ["tags", ["c"]],
    ["tags", 0],
    ["cpu", 0],
    ["cpu", ["any"]],
]
settings = st.lists(st.sampled_from(ENTRIES), max_size=2).map(dict)
overrides = st.lists(st.sampled_from(OVERRIDES), max_size=2)


@st.composite
def deployments(draw):
    profiles = {}
    for name in ["base", "prod", "eu"][: draw(st.sampled_from([1, 2, 3, 3, 0]))]:
        parent = draw(st.sampled_from([*list(profiles)[-1:], *profiles, None]))
        profiles[name] = [parent, draw(settings | st.just({"tags": [name]}))]
    chosen = st.sampled_from([*profiles] * 3 + [None, None, "test"])
    services = [[draw(chosen), draw(overrides)] for _ in range(draw(st.sampled_from([2, 3, 1, 3])))]
    return draw(settings), profiles, services


inputs = deployments()
