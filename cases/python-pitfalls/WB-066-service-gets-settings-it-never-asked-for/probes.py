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


def placed(path, value):
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


@st.composite
def contests(draw):
    """Every layer may have a say in one setting, and two services share the profiles."""
    path = draw(st.sampled_from(["db.tls.keys", "db.hosts", "tags"]))
    values = st.sampled_from([["a"], ["b"], ["c"], 1, 0, [], {}, {"port": 1}, {"ttl": 2}])
    layers = st.just({}) | values.map(lambda value: placed(path, value))
    profiles = {
        "base": [None, placed(path, draw(values))],
        "prod": ["base", placed(path, draw(values))],
    }
    changes = [[path, value] for value in draw(st.lists(values, max_size=2))]
    services = [["prod", changes], [draw(st.sampled_from(["base", "prod", None])), []]]
    return draw(layers), profiles, services


@st.composite
def resets(draw):
    """Three layers in which a number comes between, or after, two lists or two dicts."""
    path = draw(st.sampled_from(["tags", "db.hosts", "db.tls"]))
    old, new = draw(st.sampled_from([(["a"], ["b"]), ({"port": 1}, {"ttl": 2})]))
    off = draw(st.integers(0, 1))
    low, high = draw(st.sampled_from([(off, new), (new, off), (off, {}), (off, [])]))
    if draw(st.booleans()):
        return placed(path, old), {}, [[None, [[path, low], [path, high]]]]
    profiles = {"base": [None, placed(path, low)], "prod": ["base", placed(path, high)]}
    return placed(path, old), profiles, [["prod", []]]


kinds = [deployments()] * 3 + [contests(), contests(), resets()]
inputs = st.sampled_from(kinds).flatmap(lambda kind: kind)
