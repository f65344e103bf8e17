a = ["a", [3 * N, 0, 0]]
b = ["b", [3 * N, 0, 0]]
c = ["c", [0, 2 * N, 0]]
d = ["d", [0, 0, N]]
query = [1, 1, 1]
check("one pick", solve([d, c, a], query, 5, 1), ["a"])
check("two picks", solve([a, b, c], query, 5, 2), ["a", "c"])
check("three picks", solve([a, b, c, d], query, 5, 3), ["a", "c", "d"])
check("more places than documents", solve([d, c, b, a], query, 3, N + 4), ["a", "c", "d", "b"])
check("relevance only", solve([a, b, c, d], query, 10, 3), ["a", "b", "c"])
check("variety only", solve([d, b, a], query, 0, 2), ["a", "d"])
check("equal documents", solve([b, a], query, 5, 2), ["a", "b"])
check("no documents", solve([], query, 5, N), [])
