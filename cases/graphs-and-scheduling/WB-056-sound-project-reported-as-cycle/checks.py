page = f"page{N}"
check("no imports", solve({}, page), [page])
check("chain", solve({"app": [page], page: ["db"]}, "app"), ["db", page, "app"])
check("three imports", solve({"app": ["ui", page, "db"]}, "app"), ["ui", page, "db", "app"])
check(
    "two modules use log",
    solve({"app": [page, "db"], page: ["log"], "db": ["log"]}, "app"),
    ["log", page, "db", "app"],
)
check(
    "entry and page use db",
    solve({"app": ["db", page], page: ["db"]}, "app"),
    ["db", page, "app"],
)
check("mutual imports", solve({"app": [page], page: ["app"]}, "app"), "CYCLE")
check("unused modules", solve({"app": [page], "a": ["b"], "b": ["a"]}, "app"), [page, "app"])
