def three():
    return [["crm", N + 2], ["crm", N], ["crm", N + 5]]


check("keep one", solve(three(), {"crm": 1}), [["crm", N], ["crm", N + 2]])
check("keep two", solve(three(), {"crm": 2}), [["crm", N]])
check("keep three", solve(three(), {"crm": 3}), [])
check("retired database", solve(three(), {"crm": 0}), [["crm", N], ["crm", N + 2], ["crm", N + 5]])
check("no policy", solve([["web", N]], {}), [])
check("no backups yet", solve([], {"web": N}), [])
check(
    "two databases",
    solve([["web", 0], ["web", N], ["crm", N]], {"web": 1, "crm": 0}),
    [["crm", N], ["web", 0]],
)
