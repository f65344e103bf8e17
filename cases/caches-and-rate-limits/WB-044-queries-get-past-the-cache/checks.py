check("no lookups", solve({"pen": N}, 5, []), [[], []])
check("repeat lookup", solve({"pen": N}, 9, [[0, "pen"], [N, "pen"]]), [[N, N], [0]])
check("one lifetime apart", solve({"pen": 3}, N, [[0, "pen"], [N, "pen"]]), [[3, 3], [0, N]])
check(
    "two products",
    solve({"pen": N, "ink": 7}, 5, [[0, "pen"], [1, "ink"], [2, "pen"]]),
    [[N, 7, N], [0, 1]],
)
check(
    "ink three times", solve({"ink": 0}, 9, [[0, "ink"], [N, "ink"], [8, "ink"]]), [[0, 0, 0], [0]]
)
check(
    "steady traffic",
    solve({"pen": N}, 3, [[0, "pen"], [2, "pen"], [4, "pen"], [6, "pen"]]),
    [[N, N, N, N], [0, 4]],
)
check(
    "mixed basket",
    solve({"pen": N, "ink": 0}, 5, [[0, "ink"], [1, "pen"], [2, "ink"]]),
    [[0, N, 0], [0, 1]],
)
check("unknown product", solve({"pen": 2}, 5, [[N, "cap"]]), [[None], [N]])
