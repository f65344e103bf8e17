check("empty filter", solve(8, 4, 2, [["count", [N, 1]], ["remove", [N, 1]]]), [0, False])
check("one item", solve(8, 4, 3, [["add", [N, 2], N], ["count", [N, 2]]]), [N])
check(
    "add then remove",
    solve(8, 4, 2, [["add", [1, 3], N], ["remove", [1, 3]], ["count", [1, 3]]]),
    [True, N - 1],
)
check(
    "overlapping items",
    solve(8, 4, 2, [["add", [0, 1], N], ["add", [1, 1], 7], ["count", [0, 1]]]),
    [N],
)
check("repeated position", solve(4, 4, 3, [["add", [1, 2], N], ["count", [1, 2]]]), [N])
check(
    "item never added",
    solve(8, 4, 2, [["add", [0, 2], 15 + N], ["count", [1, 2]], ["remove", [1, 2]]]),
    [0, False],
)
check(
    "three items",
    solve(8, 2, 1, [["add", [5, 1], 1], ["add", [4, 1], N], ["add", [4, 2], 3], ["count", [5, 1]]]),
    [1],
)
check("popular item", solve(8, 2, 2, [["add", [N, 3], 4], ["count", [N, 3]]]), [3])
