def attach_ids(ids, selection, values, valid):
    selected = [ids[position] for position in selection]
    if len(values) != len(selected) or len(valid) != len(selected):
        return "LENGTH_ERROR"
    return [[row_id, values[i] if valid[i] else None] for i, row_id in enumerate(selected)]


def solve(batches):
    return [attach_ids(*batch) for batch in batches]
