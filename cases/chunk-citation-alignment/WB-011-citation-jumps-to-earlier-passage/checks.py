pad = " " * N
check("first chunk", solve(pad + "pay the fee", 2, 0, [[0, 4, 7]]), [[N + 4, N + 7]])
check(
    "one word from two chunks",
    solve(pad + "pay the late fee", 3, 2, [[0, 8, 12], [1, 4, 8]]),
    [[N + 8, N + 12], [N + 8, N + 12]],
)
check("wide spacing", solve("pay" + pad + "the fee", 2, 1, [[1, 0, 7]]), [[N + 3, N + 10]])
check(
    "two clauses",
    solve("we pay" + pad + "we pay", 2, 0, [[1, 3, 6]]),
    [[N + 9, N + 12]],
)
check(
    "refrain",
    solve(pad + "go on and go on", 2, 1, [[0, 0, 2], [3, 0, 2]]),
    [[N, N + 2], [N + 10, N + 12]],
)
check("span past the chunk", solve("pay the fee", 2, 1, [[0, 4, 7 + N]]), [None])
check("no such chunk", solve("pay the fee", 2, 1, [[N + 1, 0, 1]]), [None])
check("blank document", solve(pad, 2, 1, [[0, 0, 1]]), [None])
