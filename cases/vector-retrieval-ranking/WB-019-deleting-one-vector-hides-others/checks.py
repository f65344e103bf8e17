def row():
    return [[0, N], [2, N], [4, N], [6, N]]


def chain():
    return [[0, 1], [1, 2], [2, 3]]


def search():
    return ["search", [6 + N, N], 2]


check("no deletions", solve(row(), chain(), [search()]), [[3, 2]])
check("last node deleted", solve(row(), chain(), [["delete", 3], search()]), [[2, 1]])
check(
    "middle node deleted",
    solve(row(), chain(), [search(), ["delete", 1], search()]),
    [[3, 2], [3, 2]],
)
check(
    "two nodes deleted", solve(row(), chain(), [["delete", 1], ["delete", 2], search()]), [[3, 0]]
)
check("first node deleted", solve(row(), chain(), [["delete", 0], ["search", [0, N], 2]]), [[1, 2]])
check("equal distances", solve(row(), chain(), [["search", [3, 0], 1]]), [[1]])
check("separate parts", solve(row(), [[0, 1], [2, 3]], [search()]), [[1, 0]])
check(
    "winding path",
    solve(row(), [[0, 3], [3, 1]], [["search", [2, N], 1], ["search", [2, N], 2]]),
    [[0], [1, 0]],
)
check("nothing live", solve([[N, N]], [], [["delete", 0], search()]), [[]])
