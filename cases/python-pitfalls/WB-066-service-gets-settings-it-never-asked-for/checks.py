check("defaults only", solve({"db": {"pool": N}}, {}, [[None, []]]), [{"db.pool": N}])
check(
    "profile with a parent",
    solve(
        {"cpu": 1, "tags": ["a"]},
        {"prod": [None, {"cpu": 2, "tags": ["b"]}], "eu": ["prod", {"cpu": N + 2, "tags": ["c"]}]},
        [["eu", []]],
    ),
    [{"cpu": N + 2, "tags": ["a", "b", "c"]}],
)
check(
    "override of a profile",
    solve({}, {"prod": [None, {"db": {"pool": 9, "tls": 1}}]}, [["prod", [["db.pool", N]]]]),
    [{"db.pool": N, "db.tls": 1}],
)
check("misspelt profile", solve({"cpu": N}, {}, [["prd", []]]), ["UNKNOWN_PROFILE"])
check(
    "two services, cpu",
    solve({"cpu": 8}, {}, [[None, [["cpu", N]]], [None, []]]),
    [{"cpu": N}, {"cpu": 8}],
)
check(
    "two services, pool",
    solve({"db": {"pool": 8}}, {}, [[None, [["db.pool", N]]], [None, []]]),
    [{"db.pool": N}, {"db.pool": 8}],
)
check(
    "two services, tags",
    solve({"tags": ["a"]}, {"eu": [None, {"tags": [f"eu{N}"]}]}, [[None, []], ["eu", []]]),
    [{"tags": ["a"]}, {"tags": ["a", f"eu{N}"]}],
)
