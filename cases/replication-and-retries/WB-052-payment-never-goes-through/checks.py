check("two payments", solve(N + 3, [["a", -3, True], ["b", -N, True]]), [[200, N], [200, 0]])
check("double click", solve(9, [["a", -N, True], ["a", -N, True]]), [[200, 9 - N], [200, 9 - N]])
check("another amount", solve(0, [["a", N, True], ["a", N + 1, True]]), [[200, N], [409, None]])
check("too little money", solve(N, [["a", -6, True], ["a", -6, True]]), [[402, N], [402, N]])
check("brief outage", solve(9, [["a", -N, False], ["a", -N, True]]), [[503, None], [200, 9 - N]])
check("outage after a deposit", solve(0, [["a", N, True], ["a", N, False]]), [[200, N], [200, N]])
check("basket edited", solve(9, [["a", -7, False], ["a", -N, True]]), [[503, None], [200, 9 - N]])
check(
    "late duplicate",
    solve(0, [["a", N, True], ["b", 2, True], ["a", N, True]]),
    [[200, N], [200, N + 2], [200, N]],
)
