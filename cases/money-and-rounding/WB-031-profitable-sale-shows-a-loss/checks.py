check("round trip", solve([["buy", "A", N, 500], ["sell", "A", N, 500 + N]]), [[N], {}])
check(
    "sale across two lots",
    solve([["buy", "A", 2, 200], ["buy", "A", 4, 800], ["sell", "A", 3, 500 + N]]),
    [[100 + N], {"A": [3, 600]}],
)
check(
    "more than is held",
    solve([["buy", "A", N, 300], ["sell", "A", N + 1, 900]]),
    [["SHORT"], {"A": [N, 300]}],
)
check(
    "two for one",
    solve([["buy", "A", N, 100 * N], ["split", "A", 2], ["sell", "A", 2 * N, 120 * N]]),
    [[20 * N], {}],
)
check(
    "two symbols",
    solve([["buy", "A", 1, 90], ["buy", "B", N, 70], ["split", "A", 3], ["sell", "A", 1, 40 + N]]),
    [[10 + N], {"A": [2, 60], "B": [N, 70]}],
)
check(
    "sales over time",
    solve(
        [
            ["buy", "A", 4, 400 * N],
            ["sell", "A", 1, 110 * N],
            ["split", "A", 2],
            ["sell", "A", 2, 130 * N],
        ]
    ),
    [[10 * N, 30 * N], {"A": [4, 200 * N]}],
)
check("uneven cost", solve([["buy", "A", 3, 100], ["sell", "A", 3, 100 - N]]), [[-N], {}])
check("no events", solve([]), [[], {}])
