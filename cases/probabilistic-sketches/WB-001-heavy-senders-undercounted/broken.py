def estimate(table, columns):
    """Return the count that the sketch reports for one item."""
    return min(row[column] for row, column in zip(table, columns, strict=True))


def solve(depth, width, events):
    table = [[0] * width for _ in range(depth)]
    for columns, amount in events:
        lowest = estimate(table, columns)
        for row, column in zip(table, columns, strict=True):
            if row[column] == lowest:
                row[column] += amount
    return table
