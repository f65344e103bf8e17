check("no requests", solve(N, 10, []), [])
check("opening burst", solve(N, 10, [0] * (N + 1)), [True] * N + [False])
check("one per interval", solve(1, N, [0, N, 2 * N]), [True, True, True])
check(
    "two per interval",
    solve(1, 2 * N, [0, N, 2 * N, 3 * N, 4 * N]),
    [True, False, True, False, True],
)
check("early retry", solve(1, 10, [0, N, 10]), [True, False, True])
check("long silence", solve(2, N, [0, 9 * N, 9 * N, 9 * N]), [True, True, True, False])
check("spread burst", solve(2, 10, [0, N, N + 3, 10]), [True, True, False, True])
