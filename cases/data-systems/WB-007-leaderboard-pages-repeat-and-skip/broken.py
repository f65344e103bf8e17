def board_key(row):
    return (-row["score"], row["id"])


def make_cursor(row):
    """Return what a client sends back to get the rows after this one."""
    return [row["score"], row["id"]]


def is_after(row, cursor):
    score, row_id = cursor
    return (row["score"], row["id"]) < (score, row_id)


def fetch(rows, cursor, count):
    """Return up to count rows in board order, resuming from the cursor."""
    if cursor is not None:
        rows = [row for row in rows if is_after(row, cursor)]
    return sorted(rows, key=board_key)[:count]


def solve(players, cursor, limit):
    rows = [{"id": row_id, "score": score} for row_id, score in players]
    # One extra row shows whether there is another page.
    fetched = fetch(rows, cursor, limit + 1)
    page = fetched[:limit]
    return {
        "ids": [row["id"] for row in page],
        "next": make_cursor(page[-1]) if len(fetched) > limit else None,
    }
