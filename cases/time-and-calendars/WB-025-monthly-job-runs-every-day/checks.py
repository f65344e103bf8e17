may = "2024-05-01", "2024-05-31"

check("every day", solve(f"{N} 6 * * *", *may, 2), [f"2024-05-01 06:0{N}", f"2024-05-02 06:0{N}"])
check(
    "stepped minutes",
    solve(f"{N}-59/40 8 * * *", *may, 3),
    [f"2024-05-01 08:0{N}", f"2024-05-01 08:4{N}", f"2024-05-02 08:0{N}"],
)
check("Sundays", solve(f"0 {N} * * 7", *may, 2), [f"2024-05-05 0{N}:00", f"2024-05-12 0{N}:00"])
check("once a month", solve(f"0 9 1{N} * *", *may, 2), [f"2024-05-1{N} 09:00"])
check(
    "once a quarter",
    solve(f"0 0 {N} */3 *", "2024-02-01", "2024-12-31", 2),
    [f"2024-04-0{N} 00:00", f"2024-07-0{N} 00:00"],
)
check(
    "a date and a weekday",
    solve(f"0 9 {N} * 1", *may, 2),
    [f"2024-05-0{N} 09:00", "2024-05-06 09:00"],
)
check("another month", solve(f"0 9 * {N + 5},12 *", *may, 2), [])
check("31st in April", solve(f"0 {N} 31 * *", "2024-04-01", "2024-04-30", 2), [])
