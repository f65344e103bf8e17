def packets(*numbers):
    return [["packet", number] for number in numbers]


check("in order", solve(N, 4, packets(N, N + 1)), [[N], [N + 1]])
check("swapped pair", solve(N, 4, packets(N + 1, N)), [[], [N, N + 1]])
check("sent twice", solve(N, 4, packets(N + 2, N + 2)), [[], "duplicate"])
check("late and far ahead", solve(N, 4, packets(N - 1, N + 4)), ["outside", "outside"])
check(
    "lost packet",
    solve(N, 8, [*packets(N + 3, N + 1), ["missing"], ["timeout"]]),
    [[], [], [N, N + 2], [N + 1]],
)
check("idle", solve(N, 4, [["timeout"], ["missing"]]), [[], []])
check("long stream, in order", solve(255, N, packets(255, 0)), [[255], [0]])
check("long stream, swapped", solve(255, N + 1, packets(0, 255)), [[], [255, 0]])
check(
    "long stream, lost packets",
    solve(255, 8, [*packets(N), ["missing"], ["timeout"]]),
    [[], [255, *range(N)], [N]],
)
