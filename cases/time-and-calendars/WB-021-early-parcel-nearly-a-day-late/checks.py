noon = "2024-05-06 12:00:00"

check("as promised", solve(noon, noon), "on time")
check("same afternoon", solve(noon, f"2024-05-06 1{N + 2}:10:00"), f"{N}h 10m late")
check("moments after", solve(noon, f"2024-05-06 12:00:{N}0"), "on time")
check("next morning", solve(noon, f"2024-05-07 0{N}:00:30"), f"{12 + N}h 0m late")
check("later that week", solve(noon, f"2024-05-{6 + N:02} 12:07:00"), f"{24 * N}h 7m late")
check("minutes before", solve(noon, f"2024-05-06 11:{60 - N}:00"), f"0h {N}m early")
check("moments before", solve(noon, f"2024-05-06 11:59:{N}0"), "on time")
