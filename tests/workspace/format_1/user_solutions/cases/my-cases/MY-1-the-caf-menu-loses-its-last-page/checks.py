# These run five times, with N from 1 to 5. Work the expected values out from the contract.
check("no items", solve(0, N), 0)
check("one item", solve(1, N + 1), 1)
check("one full page", solve(N, N), 1)
check("several full pages", solve(4 * N, 4), N)
check("a few left over", solve(4 * N + 3, 4), N + 1)
check("one to a page", solve(N, 1), N)
