def attach_ids(ids, selection, values, valid):
    selected = [ids[position] for position in selection]
    if len(values) != len(ids) or len(valid) != len(selected):
        return "LENGTH_ERROR"
    return [[row_id, values[i] if valid[i] else None] for i, row_id in enumerate(selected)]


def solve(batches):
    try:
        return [attach_ids(*batch) for batch in batches]
    except (IndexError, KeyError, ValueError) as error:
        return {"representation_error": type(error).__name__}
