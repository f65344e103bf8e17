a, b, c, d = N, N + 1, N + 3, N + 4
check("no links", solve([b, a], []), {a: a, b: b})
check("one link", solve([a, b, c], [[c, a]]), {a: a, b: b, c: a})
check("chain", solve([a, b, c], [[b, c], [a, b]]), {a: a, b: a, c: a})
check("two people", solve([a, b, c, d], [[a, c], [b, d]]), {a: a, b: b, c: a, d: b})
check("repeated link", solve([a, b], [[a, b], [b, a]]), {a: a, b: a})
check("three accounts, two matches", solve([a, b, c], [[b, c], [a, c]]), {a: a, b: a, c: a})
check(
    "two pairs, then a third match",
    solve([a, b, c, d], [[a, b], [c, d], [b, d]]),
    {a: a, b: a, c: a, d: a},
)
