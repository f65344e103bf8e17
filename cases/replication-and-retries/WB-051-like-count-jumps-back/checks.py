check("empty message", solve([{}]), [0])
check("two servers", solve([{"a": [N, 0]}, {"b": [3, 1]}]), [N, N + 2])
check("growing total", solve([{"a": [N, 0]}, {"a": [N + 2, 0]}]), [N, N + 2])
check("same message twice", solve([{"a": [N, 1]}, {"a": [N, 1]}]), [N - 1, N - 1])
check("a like is removed", solve([{"a": [N, 0]}, {"a": [N, 1]}]), [N, N - 1])
check("slow link", solve([{"a": [N + 3, 0]}, {"a": [N, 0]}]), [N + 3, N + 3])
check(
    "two points of view",
    solve([{"a": [N + 1, 0], "b": [1, 0]}, {"a": [N, 0], "b": [4, 1]}]),
    [N + 2, N + 4],
)
check("more removed than added", solve([{"b": [0, N]}]), [-N])
