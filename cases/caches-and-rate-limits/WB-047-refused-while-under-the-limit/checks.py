check("no requests", solve([N, 10], [N, 10], []), [])
check(
    "one eager user",
    solve([N, 10], [9, 10], [[0, "a"] for _ in range(N + 1)]),
    [True] * N + [False],
)
check(
    "separate users", solve([1, 10], [9, 10], [[0, "a"], [N, "b"], [N, "a"]]), [True, True, False]
)
check("crowded site", solve([5, 10], [2, 10], [[0, "a"], [1, "b"], [N, "c"]]), [True, True, False])
check("one window apart", solve([1, N], [1, N], [[0, "a"], [N, "a"]]), [True, True])
check(
    "short site window", solve([1, 60], [1, N], [[0, "a"], [0, "b"], [N, "b"]]), [True, False, True]
)
check(
    "persistent caller",
    solve([2, 60], [1, 10], [[0, "a"], [N, "a"], [10, "a"], [20, "a"]]),
    [True, False, True, False],
)
