def expired(times, keep):
    """The backups that fall outside a policy, oldest first."""
    times = sorted(times)
    return times[: len(times) - keep]


def solve(backups, policy):
    doomed = []
    for database, keep in sorted(policy.items()):
        times = [day for name, day in backups if name == database]
        doomed.extend([database, day] for day in expired(times, keep))
    return doomed
