def weights():
    return [3 * N, 2 * N]


def grades():
    return {"a": 2, "b": 1}


check("best order", solve(weights(), [[["a", "b"], grades()]]), [100])
check("reverse order", solve([N + 1, 1], [[["b", "a"], grades()]]), [100 * (N + 4) // (3 * N + 4)])
check("one of two found", solve(weights(), [[["b", "x"], grades()]]), [27])
check("neither found", solve(weights(), [[["x", "y"], grades()]]), [0])
check("single result", solve(weights(), [[["a"], grades()]]), [81])
check("more results than ranks", solve([N], [[["b", "a"], grades()]]), [33])
check("repeated result", solve(weights(), [[["a", "a", "b"], grades()]]), [100])
check("nothing relevant", solve(weights(), [[["a"], {"a": 0}]]), [None])
check("no queries", solve(weights(), []), [])
