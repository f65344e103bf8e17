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


def check_value(value, depth):
    if isinstance(value, dict):
        assert len(value) <= 2500
        for key, inner in value.items():
            assert key and "." not in key, "a key is empty or has a dot"
            check_value(inner, depth + 1)
    elif isinstance(value, list):
        assert len(value) <= 2500 and all(isinstance(text, str) for text in value)
    else:
        assert type(value) is int and abs(value) <= 10**18
    assert depth <= 70


def check_range(defaults, profiles, services):
    assert len(profiles) <= 2500 and len(services) <= 2500
    rooted = {None}
    for name, (_, layer) in [*profiles.items(), (None, (None, defaults))]:
        assert name != "" and isinstance(layer, dict)
        check_value(layer, 0)
        trail = set()
        while name not in rooted:
            assert name in profiles and name not in trail, "parents must exist and never loop"
            trail.add(name)
            name = profiles[name][0]
        rooted |= trail
    for name, changes in services:
        assert name != "" and len(changes) <= 2500
        for path, value in changes:
            assert all(path.split(".")), "a key is empty"
            check_value(value, path.count(".") + 1)


def draw_wide(d):
    """A small probe with other names, keys, numbers and texts, perhaps further down the tree."""
    odd = ["0", "00", "7", "007", "db", "DB", "db ", "db_x", "a/b", "a,b", "é", "None", "k" * 300]
    known = "db pool hosts tls port keys tags cpu ttl".split()
    keys = dict(zip(known, d.pick(known, d.sample(odd, 9), d.names(9)), strict=True))
    known = ["base", "prod", "eu", "test"]
    fresh = d.sample([*odd, "eu.west", "default", "UNKNOWN_PROFILE"], 4)
    names = {None: None, **dict(zip(known, d.pick(known, fresh), strict=True))}
    above = "up." * d.pick(*[0] * 9, 1, 2, 5)

    def widened(value):
        if isinstance(value, dict):
            return {keys[key]: widened(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [d.pick(text, text, "", "007", "a.b", "x,y", " A", "10.0.0.1") for text in value]
        return d.pick(-1, *[d.integer(-(10**18), 10**18)] * 7)

    def lowered(layer):
        return placed(above[:-1], widened(layer)) if above else widened(layer)

    def changed(path, value):
        return [above + ".".join(keys[key] for key in path.split(".")), widened(value)]

    defaults, profiles, services = d.small()
    return (
        lowered(defaults),
        {names[name]: [names[up], lowered(own)] for name, (up, own) in [*profiles.items()][::-1]},
        [[names[name], [changed(*change) for change in own]] for name, own in services],
    )


def draw_shaped(d):
    for mark in (" -> ", "->", ", ", *",|:/-_ \n\0"):  # names that collide once joined
        both = f"a{mark}b"
        line = {"b": [None, {"t": ["b"]}], "a": ["b", {"t": ["a"]}], both: ["a", {"t": [both]}]}
        base = {"a": {"b": ["x"]}, both: ["y"]}
        changes = [["a.b", [both]], [both, ["a", "b"]]]
        yield base, line, [[both, changes], ["a", changes[::-1]], [f"b{mark}a", []], ["b", []]]
    for length in (12, 40, 300, 2500):
        chain = {f"p{n}": [f"p{n - 1}", {"cpu": n}] for n in range(1, length)}
        chain["p0"] = [None, {"tags": ["root"]}]
        yield {}, chain, [[f"p{length - 1}", [["tags", ["own"]]]], ["p1", []]]
    for depth in (9, 17, 33, 70):
        path = ".".join("k" * depth)
        tree, own = placed(path, ["a"]), [[path, ["b"]]]
        yield tree, {}, [[None, own], [None, []]]
        yield {}, {"eu": [None, tree]}, [["eu", own], ["eu", []]]
    many = [f"k{n}" for n in range(2500)]
    yield {}, {"eu": [None, {"tags": many}]}, [["eu", [["tags", ["b"]]]], ["eu", []]]
    yield {"tags": many}, {}, [[None, [["tags", many[:300]]]]]
    yield dict.fromkeys(many, 1) | {"k2499": ["a"]}, {}, [[None, [["k2499", ["b"]]]], [None, []]]
    yield {}, {}, [[None, [["tags", ["a"]]] * 2499 + [["cpu", 2]]]]
    yield {}, {}, [[None, []]] * 2499 + [[None, [["cpu", 2]]]]
    apart = {name: [None, {"tags": [name]}] for name in many[:300]}
    yield {}, apart, [[name, [["tags", ["b"]]]] for name in [*apart, "k0"]]
    # The longest chain and the deepest tree at once, and a list that outgrows every layer.
    chain = {f"p{n}": [f"p{n - 1}", {}] for n in range(1, 2500)} | {"p0": [None, tree]}
    yield tree, chain, [["p2499", own]]
    full = {"tags": ["a"] * 2499 + ["z"]}
    yield full, {"eu": [None, full]}, [["eu", [["tags", full["tags"]], ["tags", ["b"]]]]]
    # The lowest and highest characters, and those on either side of the dot.
    ends = ["\0", "\0\0", "-", "/", "\uffff", "\U0010ffff", "\U0010ffff" * 3]
    odd = ["db", *ends, *("db" + end for end in ends)]
    layer = {key: {end: [key] for end in ends} for key in odd}
    apart = {name: [None, {"db": {"\U0010ffff": [name]}}] for name in odd}
    yield layer, apart, [["db", [["db", 10**18]]], [odd[-1], []], ["db\0", [["\0.\0", ["b"]]]]]
