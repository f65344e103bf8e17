year = 2020 + N
leap = 2000 + 4 * N

check(
    "mid-month signup",
    solve(f"2023-11-1{N}", "monthly", "2023-12-01", "2024-01-31"),
    [f"2023-12-1{N}", f"2024-01-1{N}"],
)
check(
    "one-day period",
    solve(f"2023-06-0{N}", "yearly", f"2025-06-0{N}", f"2025-06-0{N}"),
    [f"2025-06-0{N}"],
)
check("period before signup", solve(f"2024-05-0{N}", "monthly", "2024-01-01", "2024-04-30"), [])
check(
    "January signup",
    solve(f"{leap}-01-31", "monthly", f"{leap}-01-01", f"{leap}-03-31"),
    [f"{leap}-01-31", f"{leap}-02-29", f"{leap}-03-31"],
)
check(
    "summer charges",
    solve(f"{year}-05-31", "monthly", f"{year}-06-01", f"{year}-07-31"),
    [f"{year}-06-30", f"{year}-07-31"],
)
check(
    "quarterly plan",
    solve(f"{year}-03-31", "quarterly", f"{year}-07-01", f"{year}-12-31"),
    [f"{year}-09-30", f"{year}-12-31"],
)
check(
    "leap-day signup",
    solve(f"{leap}-02-29", "yearly", f"{leap + 3}-01-01", f"{leap + 4}-12-31"),
    [f"{leap + 3}-02-28", f"{leap + 4}-02-29"],
)
