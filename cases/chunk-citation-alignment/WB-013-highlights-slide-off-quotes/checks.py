pad = " " * N
check("plain text", solve("x" * N + " Tax is due", ["tax IS"]), [[N + 1, N + 7]])
check("line break", solve("tax\n" + pad + "is due", ["is due"]), [[N + 4, N + 10]])
check("after a footnote", solve(f"tax[{N}]{pad}is due", ["due"]), [[N + 9, N + 12]])
check("before a footnote", solve(pad + "tax[1] is", ["tax"]), [[N, N + 3]])
check("hyphenated word", solve(pad + "re-\nfund due", ["refund"]), [[N, N + 8]])
check("untidy quote", solve(pad + "tax is due", [" tax[2]\nis "]), [[N, N + 6]])
check(
    "same words twice",
    solve("tax or" + pad + "tax", ["tax", "tax", "tax"]),
    [[0, 3], [N + 6, N + 9], None],
)
check("absent quote", solve(pad + "tax due", ["fee", "due"]), [None, [N + 4, N + 7]])
check("blank quote", solve("tax due", [pad]), [None])
