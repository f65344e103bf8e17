check("one word", solve("a = 0", [[[0, 4], [0, 5], str(N)]]), f"a = {N}")
check("two lines joined", solve("ab\ncd", [[[0, 1], [1, 1], str(N)]]), f"a{N}d")
check("Japanese", solve("é日本語", [[[0, 2], [0, 3], str(N)]]), f"é日{N}語")
check("after an emoji", solve("😀 abc", [[[0, 3], [0, 4], str(N)]]), f"😀 {N}bc")
check(
    "row of emoji",
    solve("😀" * (N + 2), [[[0, 2 * N], [0, 2 * N], "-"]]),
    "😀" * N + "-😀😀",
)
check("emoji on another line", solve("😀\nab", [[[1, 1], [1, 1], str(N)]]), f"😀\na{N}b")
check("far column", solve("ab\nc", [[[0, 2 + N], [0, 9], "!"]]), "ab!\nc")
check("far line", solve("ab", [[[N, 0], [N, 0], "!"]]), "ab!")
check(
    "two edits",
    solve("()", [[[0, 1], [0, 1], "🎉"], [[0, 3], [0, 3], str(N)]]),
    f"(🎉{N})",
)
