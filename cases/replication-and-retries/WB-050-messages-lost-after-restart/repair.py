def solve(fetched, finished):
    """Return the offset to commit after each report from a worker."""
    reported = set()
    commits = []
    for offset in finished:
        reported.add(offset)
        position = min(set(fetched) - reported, default=fetched[-1] + 1)
        commits.append(position)
    return commits
