html, csv, png = "text/html", "text/csv", "image/png"

check("browser", solve(f"text/html, */*;q=0.{N}", [png, html]), html)
check("two weights", solve(f"text/csv;q=0.{N}, text/html;q=0.9", [csv, html]), html)
check("equal weights", solve(f"text/csv;q=0.{N}, image/*;q=0.{N}", [png, csv]), png)
check("nothing in common", solve(f"image/*;q=0.{N}", [html, csv]), None)
check("capitals and spaces", solve(f"TEXT/csv ; Q=0.{N}", ["text/CSV"]), "text/CSV")
check("anything but HTML", solve(f"text/html;q=0, */*;q=0.{N}", [html, csv]), csv)
check("HTML as a last resort", solve(f"text/*, text/html;q=0.{N}", [html, csv]), csv)
check("anything but images", solve(f"*/*;q=0.{N}, image/*;q=0", [png, csv]), csv)
check("only CSV", solve(f"*/*;q=0, text/csv;q=0.{N}", [html, csv]), csv)
