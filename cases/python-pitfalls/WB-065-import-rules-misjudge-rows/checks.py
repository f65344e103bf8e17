check("no rules", solve([], [{"qty": N}]), [[]])
check("one minimum", solve([["qty", "min", N]], [{"qty": N}, {"qty": 0}]), [[], [f"qty min {N}"]])
check(
    "packs of six", solve([["qty", "step", 6]], [{"qty": 6 * N}, {"qty": N}]), [[], ["qty step 6"]]
)
check("blank fields", solve([["qty", "min", N]], [{}, {"qty": None}]), [[], []])
check(
    "two fields",
    solve([["qty", "min", 0], ["cost", "min", 0]], [{"qty": -N, "cost": N}]),
    [["qty min 0"]],
)
check(
    "a range",
    solve([["qty", "min", 1], ["qty", "max", 9]], [{"qty": N}, {"qty": 0}, {"qty": 9 + N}]),
    [[], ["qty min 1"], ["qty max 9"]],
)
check(
    "row far out of range",
    solve([["qty", "max", N], ["cost", "max", 9]], [{"qty": 20, "cost": 20}]),
    [[f"qty max {N}", "cost max 9"]],
)
