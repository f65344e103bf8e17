a, b, c = f"A{N}", f"B{N}", f"C{N}"
check("one campaign", solve([a, b, c], [], [["jo", "al"]]), [{"jo": a, "al": b}])
check("revoked code", solve([a, b], [a.lower()], [["jo"]]), [{"jo": b}])
check("repeated code", solve([a.lower(), a, b], [], [["jo", "al"]]), [{"jo": a, "al": b}])
check("repeated customer", solve([a, b, c], [], [["jo", "jo", "al"]]), [{"jo": a, "al": b}])
check("two campaigns", solve([a, b, c], [], [["jo"], ["al"]]), [{"jo": a}, {"al": b}])
check(
    "as many codes as customers",
    solve([a, b, c], [], [["jo"], ["al"], ["jo"]]),
    [{"jo": a}, {"al": b}, {"jo": c}],
)
check("campaign without customers", solve([a, b], [], [[], ["al"]]), [{}, {"al": a}])
check(
    "more customers than codes",
    solve([a], [], [["jo", "al"], ["bo"]]),
    [{"jo": a, "al": None}, {"bo": None}],
)
