check(
    "below the threshold",
    solve(2, 9, 1, [[0, "start", "a"], [0, "fail", "a"], [N, "start", "b"]]),
    [True, True],
)
check(
    "around the cooldown",
    solve(
        1, N + 1, 1, [[0, "start", "a"], [0, "fail", "a"], [N, "start", "b"], [N + 1, "start", "c"]]
    ),
    [True, False, True],
)
check(
    "trial still running",
    solve(1, N, 1, [[0, "start", "a"], [0, "fail", "a"], [N, "start", "b"], [20, "start", "c"]]),
    [True, True, False],
)
check(
    "trial succeeds",
    solve(
        1,
        N,
        1,
        [
            [0, "start", "a"],
            [0, "fail", "a"],
            [N, "start", "b"],
            [6, "ok", "b"],
            [7, "start", "c"],
            [7, "start", "d"],
        ],
    ),
    [True, True, True, True],
)
check(
    "trial fails",
    solve(
        1,
        N,
        1,
        [
            [0, "start", "a"],
            [0, "fail", "a"],
            [N, "start", "b"],
            [6, "fail", "b"],
            [6, "start", "c"],
        ],
    ),
    [True, True, False],
)
check(
    "impatient caller",
    solve(
        1,
        N,
        1,
        [
            [0, "start", "a"],
            [0, "fail", "a"],
            [N, "start", "b"],
            [6, "cancel", "b"],
            [7, "start", "c"],
            [8, "start", "d"],
        ],
    ),
    [True, True, True, False],
)
check(
    "two trials",
    solve(
        1,
        N,
        2,
        [
            [0, "start", "a"],
            [0, "fail", "a"],
            [N, "start", "b"],
            [6, "start", "c"],
            [7, "ok", "b"],
            [8, "cancel", "c"],
            [60, "start", "d"],
        ],
    ),
    [True, True, True, True],
)
check(
    "slow reply",
    solve(
        1,
        9,
        1,
        [[0, "start", "z"], [0, "start", "a"], [0, "fail", "a"], [N, "ok", "z"], [6, "start", "b"]],
    ),
    [True, True, False],
)
check(
    "cancel while closed",
    solve(1, 9, 1, [[0, "start", "a"], [N, "cancel", "a"], [N, "start", "b"]]),
    [True, True],
)
