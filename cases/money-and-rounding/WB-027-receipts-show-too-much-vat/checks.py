check("zero rate", solve([[250, N, 0]]), [[0, 250 * N, 0]])
check("standard rate", solve([[120, N, 20]]), [[20, 100 * N, 20 * N]])
check(
    "two rates",
    solve([[119, N, 19], [214, 1, 7]]),
    [[7, 200, 14], [19, 100 * N, 19 * N]],
)
check("lines with one rate", solve([[110 * N, 1, 10], [5, 2, 10]]), [[10, 100 * N + 9, 10 * N + 1]])
check("uneven price", solve([[120 * N + 1, 1, 20]]), [[20, 100 * N + 1, 20 * N]])
check("free item", solve([[0, N, 20]]), [[20, 0, 0]])
check("empty receipt", solve([]), [])
