def a():
    return ["a", [3 * N, 0, 0]]


def b():
    return ["b", [3 * N, 0, 0]]


def c():
    return ["c", [0, 2 * N, 0]]


def d():
    return ["d", [0, 0, N]]


def query():
    return [1, 1, 1]


check("one pick", solve([d(), c(), a()], query(), 5, 1), ["a"])
check("two picks", solve([a(), b(), c()], query(), 5, 2), ["a", "c"])
check("three picks", solve([a(), b(), c(), d()], query(), 5, 3), ["a", "c", "d"])
check(
    "more places than documents",
    solve([d(), c(), b(), a()], query(), 3, N + 4),
    ["a", "c", "d", "b"],
)
check("relevance only", solve([a(), b(), c(), d()], query(), 10, 3), ["a", "b", "c"])
check("variety only", solve([d(), b(), a()], query(), 0, 2), ["a", "d"])
check("equal documents", solve([b(), a()], query(), 5, 2), ["a", "b"])
check("no documents", solve([], query(), 5, N), [])
