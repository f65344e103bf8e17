check(
    "same interval sources",
    solve([["b", N, N + 3], ["a", N, N + 2]]),
    [["a", N, N + 2], ["b", N, N + 3]],
)
check("same source overlap", solve([["a", 0, 3], ["a", 2, 5]]), [["a", 0, 5]])
check("touch same source", solve([["a", 0, 2], ["a", 2, 4]]), [["a", 0, 4]])
check("gap", solve([["a", 0, 1], ["a", 3, 4]]), [["a", 0, 1], ["a", 3, 4]])
check("empty", solve([]), [])
check("single", solve([["z", N, N + 1]]), [["z", N, N + 1]])
