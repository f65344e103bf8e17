new_york_spring = [["2024-03-10 07:00", -240]]
new_york_autumn = [["2024-11-03 06:00", -300]]
sydney_autumn = [["2024-04-06 16:00", 600]]


def berlin_spring():
    return [["2024-03-31 01:00", 120]]


def sync(clock, days="daily"):
    return [["sync", clock, days]]


check(
    "Friday to Sunday",
    solve(60, [], sync(f"09:0{N}", "weekdays"), "2024-01-12 00:00", "2024-01-15 00:00"),
    [[f"2024-01-12 08:0{N}", "sync"]],
)
check(
    "two jobs at one time",
    solve(
        0,
        [],
        [["sync", f"0{N}:00", "daily"], ["mail", f"0{N}:00", "weekends"]],
        f"2024-01-13 0{N}:00",
        f"2024-01-14 0{N}:00",
    ),
    [[f"2024-01-13 0{N}:00", "mail"], [f"2024-01-13 0{N}:00", "sync"]],
)
check(
    "Berlin, two noons",
    solve(60, berlin_spring(), sync(f"12:0{N}"), "2024-03-30 00:00", "2024-04-01 00:00"),
    [[f"2024-03-30 11:0{N}", "sync"], [f"2024-03-31 10:0{N}", "sync"]],
)
check(
    "New York, spring morning",
    solve(-300, new_york_spring, sync(f"05:{N}0"), "2024-03-10 00:00", "2024-03-11 00:00"),
    [[f"2024-03-10 09:{N}0", "sync"]],
)
check(
    "Sydney, autumn evening",
    solve(660, sydney_autumn, sync(f"20:{N}0"), "2024-04-06 00:00", "2024-04-07 00:00"),
    [[f"2024-04-06 09:{N}0", "sync"]],
)
check(
    "skipped time",
    solve(60, berlin_spring(), sync(f"02:{N}0"), "2024-03-31 00:00", "2024-03-31 12:00"),
    [[f"2024-03-31 01:{N}0", "sync"]],
)
check(
    "repeated time",
    solve(-240, new_york_autumn, sync(f"01:{N}0"), "2024-11-03 00:00", "2024-11-04 00:00"),
    [[f"2024-11-03 05:{N}0", "sync"]],
)
check("no jobs", solve(60 * N, [], [], "2024-01-01 00:00", "2024-01-03 00:00"), [])
