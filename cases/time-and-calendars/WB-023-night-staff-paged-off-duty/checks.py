def days():
    return ["bo", ["Thu", "Fri"], "09:00", "22:00"]


def nights():
    return ["ana", ["Fri"], "22:00", "06:00"]


check("office hours", solve([days(), nights()], "Thu", f"1{N}:00"), ["bo"])
check("handover", solve([days(), nights()], "Fri", "22:00"), ["ana"])
check("Friday morning", solve([nights()], "Fri", f"0{N}:00"), [])
check("Saturday morning", solve([nights()], "Sat", f"0{N}:30"), ["ana"])
check("end of a shift", solve([nights()], "Sat", "06:00"), [])
check("full day", solve([["cy", ["Tue"], "08:00", "08:00"]], "Wed", f"0{N}:15"), ["cy"])
check(
    "several shifts at once",
    solve([days(), days(), ["ana", ["Thu"], "10:00", "16:00"]], "Thu", f"1{N}:45"),
    ["ana", "bo"],
)
check("empty rota", solve([], "Mon", f"0{N}:00"), [])
