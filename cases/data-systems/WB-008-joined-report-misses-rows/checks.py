check("one each", solve([[1, 9], [2, N]], [[7, N], [8, 9]]), [[2, 7], [1, 8]])
check("nothing in common", solve([[1, N]], [[7, N + 1], [8, 0]]), [])
check("order with two payments", solve([[1, N]], [[8, N], [7, N]]), [[1, 7], [1, 8]])
check(
    "two paid orders",
    solve([[1, N], [2, 9]], [[6, N], [7, 9], [8, 9]]),
    [[1, 6], [2, 7], [2, 8]],
)
check("null keys", solve([[1, None], [N + 1, 0]], [[7, None], [8, 0]]), [[N + 1, 8]])
check("gaps on both sides", solve([[1, 0], [2, 8]], [[6, N], [7, 8], [8, 9]]), [[2, 7]])
check("empty table", solve([[1, N]], []), [])
