begin_a, commit_a = ["begin", "A"], ["commit", "A"]
begin_b, commit_b = ["begin", "B"], ["commit", "B"]
put_a, get_a = ["put", "A", "x", N], ["get", "A", "x"]
put_b, get_b = ["put", "B", "x", N + 10], ["get", "B", "x"]

check("own write", solve([begin_a, get_a, put_a, get_a]), [None, N])
check("one after another", solve([begin_a, put_a, commit_a, begin_b, get_b]), ["ok", N])
check("writer still open", solve([begin_a, put_a, begin_b, get_b]), [None])
check("aborted writer", solve([begin_a, put_a, ["abort", "A"], begin_b, get_b]), [None])
check("long reader", solve([begin_a, begin_b, put_b, commit_b, get_a]), ["ok", None])
check(
    "two reads",
    solve([begin_a, put_a, begin_b, get_b, commit_a, get_b]),
    [None, "ok", None],
)
check(
    "updated balance",
    solve([begin_a, put_a, commit_a, begin_b, put_b, begin_a, commit_b, get_a]),
    ["ok", "ok", N],
)
check(
    "two writers",
    solve([begin_a, begin_b, put_a, put_b, commit_b, commit_a, begin_a, get_a]),
    ["ok", "conflict", N + 10],
)
