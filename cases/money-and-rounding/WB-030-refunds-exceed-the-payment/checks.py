check("one of two", solve({"mug": [100 * N, 2, False]}, None, [{"mug": 1}]), [100 * N])
check(
    "three for two",
    solve({"tea": [200 * N, 3, True]}, None, [{"tea": 1}, {"tea": 1}]),
    [0, 200 * N],
)
check(
    "coupon still applies",
    solve({"mug": [100 * N, 3, False]}, [200, 10], [{"mug": 1}]),
    [90 * N],
)
check(
    "everything in one parcel",
    solve({"lamp": [4900, 1, False], "pen": [100 + N, 1, False]}, None, [{"lamp": 1, "pen": 1}]),
    [5000 + N],
)
check(
    "everything in two parcels",
    solve({"lamp": [4900, 1, False], "pen": [100 + N, 1, False]}, None, [{"pen": 1}, {"lamp": 1}]),
    [0, 5000 + N],
)
check(
    "coupon order in two parcels",
    solve(
        {"lamp": [2900, 1, False], "pen": [100 * N, 1, False]},
        [3000, 20],
        [{"pen": 1}, {"lamp": 1}],
    ),
    [0, 2720 + 80 * N],
)
check(
    "more than was bought",
    solve({"mug": [500, N, False]}, None, [{"mug": N + 1}, {"mug": N}]),
    ["REJECTED", 500 * N + 400],
)
check("not on the order", solve({"mug": [500, N, False]}, None, [{"pen": 1}]), ["REJECTED"])
