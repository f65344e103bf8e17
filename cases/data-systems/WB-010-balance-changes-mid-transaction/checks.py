def begin(name):
    return ["begin", name]


def put(name):
    return ["put", name, "x", N if name == "A" else N + 10]


def get(name):
    return ["get", name, "x"]


def commit(name):
    return ["commit", name]


check("own write", solve([begin("A"), get("A"), put("A"), get("A")]), [None, N])
check(
    "one after another", solve([begin("A"), put("A"), commit("A"), begin("B"), get("B")]), ["ok", N]
)
check("writer still open", solve([begin("A"), put("A"), begin("B"), get("B")]), [None])
check("aborted writer", solve([begin("A"), put("A"), ["abort", "A"], begin("B"), get("B")]), [None])
check("long reader", solve([begin("A"), begin("B"), put("B"), commit("B"), get("A")]), ["ok", None])
check(
    "two reads",
    solve([begin("A"), put("A"), begin("B"), get("B"), commit("A"), get("B")]),
    [None, "ok", None],
)
check(
    "updated balance",
    solve(
        [begin("A"), put("A"), commit("A"), begin("B"), put("B"), begin("A"), commit("B"), get("A")]
    ),
    ["ok", "ok", N],
)
check(
    "two writers",
    solve(
        [begin("A"), begin("B"), put("A"), put("B"), commit("B"), commit("A"), begin("A"), get("A")]
    ),
    ["ok", "conflict", N + 10],
)
