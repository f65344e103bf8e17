check("home currency", solve([[N, "KWD"], [500, "KWD"]], "KWD", {}), f"0.50{N} KWD")
check("Paris hotel", solve([[10000 * N, "EUR"]], "USD", {"EUR": "1.08"}), f"{108 * N}.00 USD")
check("Tokyo hotel", solve([[10000 * N, "JPY"]], "USD", {"JPY": "0.0067"}), f"{67 * N}.00 USD")
check("Tokyo lunch", solve([[1000 + 10 * N, "JPY"]], "EUR", {"JPY": "0.006"}), f"6.{6 * N:02} EUR")
check("Kuwait taxi", solve([[4000 * N, "KWD"]], "USD", {"KWD": "3.25"}), f"{13 * N}.00 USD")
check("paid out in yen", solve([[200 * N, "USD"]], "JPY", {"USD": "150"}), f"{300 * N} JPY")
check(
    "half a cent",
    solve([[3, "EUR"], [100 * N, "USD"]], "USD", {"EUR": "1.5"}),
    f"{N}.04 USD",
)
check("rate not listed", solve([[N, "EUR"]], "USD", {"JPY": "0.0067"}), "NO_RATE")
check("empty claim", solve([], "EUR", {}), "0.00 EUR")
