check("empty store", solve([], [["get", "a"], ["scan"]]), [None, []])
check("overwrite", solve([[["a", 9]]], [["write", [["a", N]]], ["get", "a"]]), [N])
check(
    "delete then read",
    solve([[["a", 9], ["b", N]], [["a", None]]], [["get", "a"], ["scan"]]),
    [None, [["b", N]]],
)
check(
    "two runs",
    solve([[["a", 9], ["b", N]], [["a", None]]], [["compact", 0, 2], ["scan"]]),
    [1, [["b", N]]],
)
check(
    "three runs",
    solve([[["a", N]], [["a", None]], [["b", 7]]], [["compact", 1, 3], ["get", "a"]]),
    [2, None],
)
check(
    "scan twice",
    solve([[["a", N], ["b", 9]], [["b", None]]], [["scan"], ["compact", 1, 2], ["scan"]]),
    [[["a", N]], 1, [["a", N]]],
)
check(
    "short-lived key",
    solve([[["a", N]], [["b", 7]], [["b", None]]], [["compact", 1, 3], ["scan"]]),
    [0, [["a", N]]],
)
check(
    "key written again",
    solve([[["a", 9]], [["a", None]], [["a", N]]], [["compact", 0, 2], ["get", "a"]]),
    [0, N],
)
