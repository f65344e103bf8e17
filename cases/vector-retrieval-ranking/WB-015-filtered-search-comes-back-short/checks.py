def a():
    return ["a", "en", [N, 0]]


def b():
    return ["b", "en", [N + 1, 1]]


def c():
    return ["c", "de", [N + 2, 0]]


check("one language", solve([a(), b()], [1, 0], "en", 2), ["b", "a"])
check("best match wanted", solve([a(), b(), c()], [1, 0], "de", 1), ["c"])
check("two languages", solve([a(), b(), c()], [1, 0], "en", 2), ["b", "a"])
check("single result", solve([c(), a()], [N, 1], "en", 1), ["a"])
check("equal scores", solve([b(), a()], [1, -1], "en", 1), ["a"])
check("negative scores", solve([b(), a()], [-1, 0], "en", N + 1), ["a", "b"])
check("unknown language", solve([a(), c()], [1, 0], "fr", N), [])
check("none asked for", solve([a()], [1, 0], "en", 0), [])
