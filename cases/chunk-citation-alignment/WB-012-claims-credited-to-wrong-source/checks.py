doc = f"doc{N}"
check(
    "cited in order",
    solve("Hot[1], dry[2].", [doc, "faq"]),
    ["Hot[1], dry[2].", [doc, "faq"]],
)
check(
    "last chunk first",
    solve("Hot[3], dry[1].", ["faq", "wiki", doc]),
    ["Hot[1], dry[2].", [doc, "faq"]],
)
check(
    "second chunk first",
    solve("Hot[2], dry[1].", ["faq", doc]),
    ["Hot[1], dry[2].", [doc, "faq"]],
)
check("two chunks of a page", solve("Hot[1][2].", [doc, doc]), ["Hot[1][1].", [doc]])
check("cited twice", solve("Hot[2], dry[2].", ["faq", doc]), ["Hot[1], dry[1].", [doc]])
check("unknown chunks", solve(f"Hot[0], dry[{N + 1}].", [doc]), ["Hot, dry.", []])
check("two digits", solve("Hot[10].", ["faq"] * 9 + [doc]), ["Hot[1].", [doc]])
check("no markers", solve(f"It is {N}.", [doc]), [f"It is {N}.", []])
