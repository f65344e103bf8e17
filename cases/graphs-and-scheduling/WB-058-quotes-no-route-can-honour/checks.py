check("direct lane", solve([["A", "B", N]], {"A": 4, "B": 5}, "A", [["B", 1]]), [N])
check("one change", solve([["A", "B", N], ["B", "C", 2]], {"B": 3}, "A", [["C", 2]]), [N + 5])
check("two lanes to one depot", solve([["A", "B", N], ["A", "B", 9]], {}, "A", [["B", 1]]), [N])
check("inbound lane", solve([["B", "A", N]], {}, "A", [["B", 2], ["A", 0]]), [None, 0])
check(
    "express and standard",
    solve([["A", "B", 1], ["B", "C", N], ["A", "C", 9]], {}, "A", [["C", 1], ["C", 2]]),
    [9, N + 1],
)
check("distant depot", solve([["A", "B", N], ["B", "C", 1]], {}, "A", [["C", 1]]), [None])
check(
    "four depots",
    solve([["A", "B", 1], ["B", "C", 1], ["A", "C", 5], ["C", "D", N]], {}, "A", [["D", 2]]),
    [N + 5],
)
