def contains(members, value):
    """Evaluate `value IN members`."""
    if value is None:
        return None
    if value in members:
        return True
    return None if None in members else False


def solve(rows, operator, subquery):
    members = set(subquery)
    wanted = operator == "IN"
    kept = []
    for row_id, value in rows:
        if contains(members, value) == wanted:
            kept.append(row_id)
    return kept
