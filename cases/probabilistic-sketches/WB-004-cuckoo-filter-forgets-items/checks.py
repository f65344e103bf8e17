odd = 2 * N + 1
even = 2 * N

check("no operations", solve(2, N, [0], []), [[], [[], []]])
check(
    "two lookups",
    solve(2, 1, [0], [["add", N, 1], ["has", N, 1], ["has", 9, 1]]),
    [[True, True, False], [[], [N]]],
)
check(
    "home is taken",
    solve(2, 1, [0], [["add", even, 0], ["add", odd, 0], ["has", odd, 0]]),
    [[True, True, True], [[even], [odd]]],
)
check(
    "one eviction",
    solve(2, 1, [0], [["add", odd, 0], ["add", even, 0], ["has", odd, 0]]),
    [[True, True, True], [[even], [odd]]],
)
check(
    "two copies",
    solve(2, 2, [0], [["add", N, 0], ["add", N, 0], ["remove", N, 0], ["remove", 9, 0]]),
    [[True, True, True, False], [[N], []]],
)
check(
    "three items, two places",
    solve(2, 1, [0, 0], [["add", odd, 0], ["add", 13, 1], ["add", 15, 0], ["has", 13, 1]]),
    [[True, True, False, True], [[odd], [13]]],
)
check(
    "single bucket",
    solve(1, 2, [1], [["add", 7, 0], ["add", N, 0], ["add", 8, 0], ["remove", N, 0]]),
    [[True, True, False, True], [[7]]],
)
check("no draws", solve(1, 1, [], [["add", N, 0], ["add", 9, 0]]), [[True, False], [[N]]])
