check("first page", solve([[3, N], [1, 9], [2, N]], None, 2), {"ids": [1, 2], "next": [N, 2]})
check("middle page", solve([[1, 9], [2, N], [3, 0]], [9, 1], 1), {"ids": [2], "next": [N, 2]})
check("last page", solve([[1, 9], [2, 8], [3, N]], [9, 1], 2), {"ids": [2, 3], "next": None})
check("level scores", solve([[1, N], [2, N], [3, N]], [N, 2], 2), {"ids": [3], "next": None})
check(
    "two score groups",
    solve([[1, 9], [2, 9], [3, N], [4, N]], [9, 1], 2),
    {"ids": [2, 3], "next": [N, 3]},
)
check("newcomer leads", solve([[N, 4], [8, 9]], [9, 8], 3), {"ids": [N], "next": None})
check("player has left", solve([[1, 9], [3, N]], [7, 2], 1), {"ids": [3], "next": None})
check("empty board", solve([], None, N), {"ids": [], "next": None})
