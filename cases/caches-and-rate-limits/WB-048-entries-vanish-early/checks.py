check(
    "two lifetimes",
    solve(9, [["put", "a", 1, N], ["put", "b", 1, N + 1], ["wait", N], ["keys"]]),
    [["b"]],
)
check(
    "full cache",
    solve(2 * N, [["put", "a", N, 9], ["put", "b", N, 4], ["put", "c", N, 1], ["keys"]]),
    [["a", "c"]],
)
check(
    "equal deadlines",
    solve(2, [["put", "b", 1, N], ["put", "a", 1, N], ["put", "c", 1, N], ["keys"]]),
    [["b", "c"]],
)
check("oversized value", solve(N, [["put", "a", 1, 5], ["put", "b", N + 1, 5], ["keys"]]), [["a"]])
check(
    "active visitor",
    solve(9, [["put", "a", 1, N], ["touch", "a", 9], ["wait", N], ["keys"], ["wait", 9], ["keys"]]),
    [["a"], []],
)
check(
    "shortened life", solve(9, [["put", "a", 1, 9], ["touch", "a", N], ["wait", N], ["keys"]]), [[]]
)
check(
    "second value",
    solve(9, [["put", "a", 1, N], ["put", "a", 2, N + 2], ["wait", N + 1], ["keys"]]),
    [["a"]],
)
check(
    "sign out and in",
    solve(9, [["put", "a", 1, N], ["delete", "a"], ["put", "a", 1, 8], ["wait", N], ["keys"]]),
    [["a"]],
)
check("absent key", solve(9, [["touch", "a", N], ["delete", "b"], ["keys"]]), [[]])
