def to_cents(text):
    """Read an unsigned amount of dollars."""
    dollars = float(text.replace(",", ""))
    return round(dollars * 100)


def read_cell(cell):
    if not cell:
        return None
    if cell.startswith("("):
        return -to_cents(cell[1:-1])
    return to_cents(cell)


def solve(cells):
    return [read_cell(cell) for cell in cells]
