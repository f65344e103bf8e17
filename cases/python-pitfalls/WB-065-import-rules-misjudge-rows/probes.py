from hypothesis import strategies as st

FIELDS = ["qty", "cost"]
LIMITS = {"min": [0, 1, 2, 4, -1], "max": [0, 2, 3, 5, -1], "step": [1, 2, 3, 4, 5]}
rules = st.sampled_from(
    [[field, kind, limit] for field in FIELDS for kind in LIMITS for limit in LIMITS[kind]]
)
values = st.sampled_from([0, 1, 2, 3, 4, 5, 6, -1, -2, None])
rows = st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS, values))

inputs = st.tuples(st.lists(rules, max_size=4), st.lists(rows, max_size=3))


def check_range(rules, rows):
    assert len(rules) <= 3000 and len(rows) <= 3000
    for field, kind, limit in rules:
        assert 1 <= len(field) <= 300 and kind in ("min", "max", "step") and abs(limit) <= 10**18
        assert kind != "step" or limit > 0, "a step must be positive"
    for row in rows:
        assert len(row) <= 3000 and all(1 <= len(field) <= 300 for field in row)
        assert all(value is None or abs(value) <= 10**18 for value in row.values())


def draw_value(d, limit):
    """Mostly at the limit or at a multiple of it, or one away."""
    multiple = d.integer(-(10**18), 10**18) // (limit or 1) * limit
    value = d.pick(limit, limit, multiple, multiple, -limit) + d.pick(0, 0, 1, -1)
    value = max(-(10**18), min(10**18, value))
    return d.pick(value, value, value, value, None, d.integer(-(10**18), 10**18))


def draw_wide(d):
    alike = d.pick(
        ["unit cost", "unit", "cost min 1"],
        ["qty", "Qty", " qty"],
        ["a.b", "{0}", "5%s", "it's"],
        ["7", "007", "größe"],
        ["f" * 299 + end for end in "ab"],
    )
    fields = d.sample(d.pick(alike, d.names(2), ["qty", "cost"]), d.pick(1, 2))
    rules = []
    for _ in range(d.size("rules", 70, least=1)):
        kind = d.pick("min", "max", "step")
        limit = d.integer(1 if kind == "step" else -(10**18), 10**18)
        rules.append([d.choice(fields), kind, limit])
    rows = [
        {field: draw_value(d, d.choice(rules)[2]) for field in fields if d.chance(0.9)}
        for _ in range(d.size("rows", 70, least=1))
    ]
    return rules, rows


def draw_shaped(d):
    for mark in (" -> ", "->", ", ", *",|:/-_. \n\0"):  # names that collide once joined
        joined = ["a", "b", f"a{mark}b", f"a{mark}min", f"a{mark}min{mark}1", f"a{mark}0{mark}b"]
        rows = [{"a": 0, "b": 0}, *({field: 0} for field in joined)]
        yield [[field, "min", n] for field in joined for n in (1, -1)], rows
    yield [["qty", "min", n] for n in range(3000)], [{"qty": -1}, {"qty": 2998}]
    yield [["qty", "max", 0]] * 300, [{"qty": 1}]
    yield [["qty", "step", 7]], [{"qty": n} for n in range(3000)]
    fields = [f"f{n}" for n in range(3000)]
    yield (
        [[field, "max", 0] for field in fields],
        [dict.fromkeys(fields, 0) | {"f0": 1, "f2999": 1}],
    )
    for edge in (10**18 - 1, 1 - 10**18, 2**53 + 1):
        rules = [["id", kind, edge + step] for kind in ("min", "max") for step in (0, 1)]
        yield [*rules, ["id", "step", 2]], [{"id": edge + step} for step in (-1, 0, 1)] + [{}]
    # -1 and -2 have one hash, and 2**32 apart is equal in 32 bits.
    yield [["qty", "min", -1], ["qty", "min", -2]], [{"qty": n} for n in (-1, -2, 2**32 - 2)]
    for limit in (10**18, -(10**18)):  # as far from the limit as a value can be
        rules = [["id", "min", limit], ["id", "max", limit], ["id", "step", 10**18]]
        yield rules, [{"id": n} for n in (limit, -limit, 0, 10**18 - 1, 1 - 10**18)]
    ends = ["\0", "\0\0", "\n", "\uffff", "\U0010ffff", "\U0010ffff" * 299]
    odd = ["a", *ends, *("a" + end for end in ends), "é", "e\u0301"]
    yield [[field, "min", 1] for field in odd], [{field: 0} for field in odd]
