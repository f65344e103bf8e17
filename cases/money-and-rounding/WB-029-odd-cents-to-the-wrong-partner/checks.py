check("exact split", solve([40 * N], [["ana", 3], ["bo", 1]]), {"ana": 30 * N, "bo": 10 * N})
check(
    "equal partners",
    solve([3 * N + 2], [["cy", 1], ["bo", 1], ["ana", 1]]),
    {"cy": N + 1, "bo": N + 1, "ana": N},
)
check(
    "major and minor partner",
    solve([4 * N + 3], [["ana", 3], ["bo", 1]]),
    {"ana": 3 * N + 2, "bo": N + 1},
)
check(
    "three stakes",
    solve([10 * N + 4], [["ana", 5], ["bo", 3], ["cy", 2]]),
    {"ana": 5 * N + 2, "bo": 3 * N + 1, "cy": 2 * N + 1},
)
check("many small payments", solve([2] * N, [["ana", 1], ["bo", 3]]), {"ana": N, "bo": N})
check("reversal", solve([N, -N], [["ana", 2], ["bo", 1]]), {"ana": 0, "bo": 0})
check(
    "partner without a stake",
    solve([2 * N + 1], [["ana", 0], ["bo", 1], ["cy", 1]]),
    {"ana": 0, "bo": N + 1, "cy": N},
)
check("no stakes", solve([N], [["ana", 0]]), "NO_SHARES")
