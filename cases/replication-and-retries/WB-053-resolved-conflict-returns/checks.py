check("nothing held", solve({}, [[] for _ in range(N)]), [[], []])
check("all agree", solve({"p": {"a": N}, "q": {"a": N + 1}}, [["q"], ["q"]]), [["q"], []])
check("one lags", solve({"p": {"a": N}, "q": {"a": N + 1}}, [["p"], ["q"]]), [["q"], [0]])
check("new replica", solve({"p": {"a": N}, "q": {"a": N + 1}}, [["p"], []]), [["p"], [1]])
check(
    "two writers",
    solve({"p": {"a": N}, "q": {"b": 1}, "r": {"a": N + 1, "b": 1}}, [["q"], ["q", "p"]]),
    [["p", "q"], [0]],
)
check(
    "three versions, r first",
    solve({"p": {"a": N}, "q": {"b": 1}, "r": {"a": N + 1, "b": 1}}, [["r"], ["p"], ["q"]]),
    [["r"], [1, 2]],
)
check(
    "three versions, r last",
    solve({"p": {"a": N}, "q": {"b": 1}, "r": {"a": N + 1, "b": 1}}, [["p"], ["q"], ["r"]]),
    [["r"], [0, 1]],
)
check(
    "two replicas",
    solve({"p": {"a": N}, "q": {"b": 1}, "r": {"a": N + 1, "b": 1}}, [["p", "q"], ["r"]]),
    [["r"], [0]],
)
