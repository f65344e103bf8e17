def contains(members, value):
    """Evaluate `value IN members`."""
    return value in members


def solve(rows, operator, subquery):
    members = set(subquery)
    wanted = operator == "IN"
    kept = []
    for row_id, value in rows:
        if contains(members, value) == wanted:
            kept.append(row_id)
    return kept
