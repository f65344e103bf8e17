check("one reader", solve({"a": N}, [["get", "a"], ["done", 0], ["get", "a"]]), ["miss", N])
check("absent row", solve({"b": N}, [["get", "a"], ["done", 0], ["get", "a"]]), ["miss", None])
check(
    "write between reads",
    solve(
        {"a": N},
        [["get", "a"], ["done", 0], ["set", "a", N + 10], ["get", "a"], ["done", 1], ["get", "a"]],
    ),
    ["miss", "miss", N + 10],
)
check(
    "write during a load",
    solve({"a": N}, [["get", "a"], ["set", "a", N + 10], ["done", 0], ["get", "a"]]),
    ["miss", "miss"],
)
check(
    "write to another key",
    solve({"a": N}, [["get", "a"], ["set", "b", 0], ["done", 0], ["get", "a"]]),
    ["miss", N],
)
check(
    "loads end in order",
    solve(
        {"a": N},
        [["get", "a"], ["set", "a", N + 10], ["get", "a"], ["done", 0], ["done", 1], ["get", "a"]],
    ),
    ["miss", "miss", N + 10],
)
check(
    "loads end in reverse",
    solve(
        {"a": N},
        [["get", "a"], ["set", "a", N + 10], ["get", "a"], ["done", 1], ["done", 0], ["get", "a"]],
    ),
    ["miss", "miss", N + 10],
)
check(
    "restored backup",
    solve({"a": N}, [["get", "a"], ["restore", {"a": 0}], ["get", "a"], ["done", 0], ["get", "a"]]),
    ["miss", "miss", "miss"],
)
check("unknown load", solve({"a": N}, [["done", N], ["get", "a"]]), ["miss"])
