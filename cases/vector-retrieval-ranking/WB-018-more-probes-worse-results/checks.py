def centroids():
    return [[0, N], [12, N]]


def a():
    return ["add", "a", [3, N]]


def b():
    return ["add", "b", [12, N]]


check("one probe", solve(centroids(), 3, [a(), b(), ["search", [0, N], 1, 2]]), [[["a", 9]]])
check(
    "two probes",
    solve(centroids(), 3, [a(), b(), ["search", [0, N], 2, 2]]),
    [[["a", 9], ["b", 144]]],
)
check(
    "query on a border",
    solve(centroids(), 3, [b(), ["search", [6, N], 1, 1], ["search", [6, N], 2, 1]]),
    [[], [["b", 36]]],
)
check("query beside a point", solve(centroids(), 3, [a(), ["search", [4, N], 1, 1]]), [[["a", 1]]])
check(
    "point between steps",
    solve(centroids(), 3, [["add", "a", [2, N]], ["search", [0, N], 1, 1]]),
    [[["a", 9]]],
)
check(
    "outlying point",
    solve([[0, 0]], 1, [["add", "a", [N + 3, -N - 4]], ["search", [0, 0], 1, 1]]),
    [[["a", 25]]],
)
check(
    "equal distances",
    solve(centroids(), 3, [["add", "c", [-3, N]], a(), ["search", [0, N], 1, 1]]),
    [[["a", 9]]],
)
check(
    "id added again",
    solve(centroids(), 3, [a(), ["add", "a", [12, N]], ["search", [0, N], 1, 1]]),
    [[]],
)
check(
    "removed point", solve(centroids(), 3, [a(), ["remove", "a"], ["search", [0, N], 2, 1]]), [[]]
)
