check(
    "in order",
    solve([[N, 0, 0, [[N, "a"]], 0], [N, 1, N, [[N, "b"]], 1]]),
    [["ok", "ok"], [[N, "a"], [N, "b"]], ["a"]],
)
check("message skipped", solve([[N, 1, N, [[N, "b"]], 0]]), [["mismatch"], [], []])
check(
    "deposed leader",
    solve([[N + 1, 0, 0, [[N + 1, "c"]], 0], [N, 0, 0, [[N, "a"]], 0]]),
    [["ok", "stale"], [[N + 1, "c"]], []],
)
check(
    "new leader",
    solve([[N, 0, 0, [[N, "a"], [N, "b"]], 0], [N + 1, 0, 0, [[N + 1, "c"]], 1]]),
    [["ok", "ok"], [[N + 1, "c"]], ["c"]],
)
check(
    "same message twice",
    solve([[N, 0, 0, [[N, "a"], [N, "b"]], 0], [N, 0, 0, [[N, "a"], [N, "b"]], 0]]),
    [["ok", "ok"], [[N, "a"], [N, "b"]], []],
)
check(
    "crossed messages",
    solve([[N, 0, 0, [[N, "a"], [N, "b"]], 0], [N, 0, 0, [[N, "a"]], 0]]),
    [["ok", "ok"], [[N, "a"], [N, "b"]], []],
)
check(
    "slow heartbeat",
    solve([[N, 0, 0, [[N, "a"], [N, "b"]], 2], [N, 1, N, [], 1]]),
    [["ok", "ok"], [[N, "a"], [N, "b"]], ["a", "b"]],
)
check("catching up", solve([[N, 0, 0, [[N, "a"]], 3]]), [["ok"], [[N, "a"]], ["a"]])
check(
    "another history",
    solve([[N, 0, 0, [[N, "a"]], 0], [N + 1, 1, N + 1, [], 0]]),
    [["ok", "mismatch"], [[N, "a"]], []],
)
