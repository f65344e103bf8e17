check(
    "selected ids",
    solve([[[10, 11, 12], [2, 0], [N, N + 1], [True, True]]]),
    [[[12, N], [10, N + 1]]],
)
check("short result", solve([[[10, 11], [0, 1], [N], [True, True]]]), ["LENGTH_ERROR"])
check("long validity", solve([[[10], [0], [N], [True, False]]]), ["LENGTH_ERROR"])
check("short validity", solve([[[10, 11], [0, 1], [N, N + 1], [True]]]), ["LENGTH_ERROR"])
check("null output", solve([[[10], [0], [N], [False]]]), [[[10, None]]])
check("empty result", solve([[[10], [], [], []]]), [[]])
check("no invocations", solve([]), [])
