def solve(fetched, finished):
    """Return the offset to commit after each report from a worker."""
    position = fetched[0]
    reported = set()
    commits = []
    for offset in finished:
        if offset not in reported:
            reported.add(offset)
            while position in reported:
                position += 1
        commits.append(position)
    return commits
