text = "a red fox ran"
new = "x" * N
check("edit earlier on", solve(text, [[6, 9]], [[[0, 1, new]]]), [[N + 5, N + 8, "fox"]])
check("edit further on", solve(text, [[2, 5]], [[[10, 13, new]]]), [[2, 5, "red"]])
check("typing in front", solve(text, [[6, 9]], [[[6, 6, new]]]), [[N + 6, N + 9, "fox"]])
check("typing behind", solve(text, [[6, 9]], [[[9, 9, new]]]), [[6, 9, "fox"]])
check(
    "typing within",
    solve(text, [[2, 9]], [[[5, 5, new]]]),
    [[2, N + 9, f"red{new} fox"]],
)
check(
    "two edits at once",
    solve(text, [[2, 5]], [[[0, 0, new + "big "], [6, 9, "ox"]]]),
    [[N + 6, N + 9, "red"]],
)
check(
    "two revisions",
    solve(text, [[6, 9]], [[[1, 5, ""]], [[0, 1, new]]]),
    [[N + 1, N + 4, "fox"]],
)
check("first word replaced", solve(text, [[2, 9]], [[[2, 5, new]]]), [[N + 2, N + 6, " fox"]])
check("passage deleted", solve(text, [[2, 5]], [[[1, 5 + N, ""]]]), [None])
