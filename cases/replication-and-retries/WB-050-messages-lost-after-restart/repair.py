def solve(fetched, finished):
    """Return the offset to commit after each report from a worker."""
    waiting = fetched[::-1]
    reported = set()
    commits = []
    for offset in finished:
        reported.add(offset)
        while waiting and waiting[-1] in reported:
            waiting.pop()
        position = waiting[-1] if waiting else fetched[-1] + 1
        commits.append(position)
    return commits
