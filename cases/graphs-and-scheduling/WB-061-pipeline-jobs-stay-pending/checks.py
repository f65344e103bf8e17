check(
    "one worker",
    solve({"lint": {"time": 1}, "docs": {"time": N}}, 1),
    {"docs": [0, N], "lint": [N, N + 1]},
)
ran = {"t1": [0, N], "t2": [0, N + 1]}
check(
    "needs a pattern",
    solve({"t1": {"time": N}, "t2": {"time": N + 1}, "ship": {"time": 1, "needs": ["t*"]}}, 2),
    {**ran, "ship": [N + 1, N + 2]},
)
check(
    "needs a pattern and a name",
    solve(
        {"t1": {"time": N}, "t2": {"time": N + 1}, "ship": {"time": 1, "needs": ["t*", "t1"]}}, 2
    ),
    {**ran, "ship": [N + 1, N + 2]},
)
check(
    "pattern without jobs",
    solve({"ship": {"time": N, "needs": ["t*"]}}, 1),
    {"ship": [0, N]},
)
check(
    "failed build",
    solve(
        {
            "build": {"time": N, "fails": True},
            "pack": {"time": 1, "needs": ["build"]},
            "ship": {"time": 1, "needs": ["pack"]},
        },
        2,
    ),
    {"build": [0, N], "pack": "skipped", "ship": "skipped"},
)
check(
    "clean-up after a failed build",
    solve(
        {
            "build": {"time": N, "fails": True},
            "clean": {"time": 2, "needs": ["build"], "always": True},
        },
        2,
    ),
    {"build": [0, N], "clean": [N, N + 2]},
)
check(
    "clean-up after failed tests",
    solve(
        {
            "t1": {"time": N, "fails": True},
            "t2": {"time": N + 1, "fails": True},
            "ship": {"time": 1, "needs": ["t*"]},
            "clean": {"time": 1, "needs": ["ship", "t*", "t2"], "always": True},
        },
        2,
    ),
    {**ran, "ship": "skipped", "clean": [N + 1, N + 2]},
)
