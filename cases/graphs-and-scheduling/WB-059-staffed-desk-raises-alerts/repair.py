def movements(shifts, opens, closes):
    """The changes in head count while the desk is open, as (time, change)."""
    changes = {}
    for start, end in shifts:
        for time, change in ((start, 1), (end, -1)):
            if opens < time < closes:
                changes[time] = changes.get(time, 0) + change
    return sorted(changes.items())


def solve(shifts, opens, closes, minimum):
    on_duty = sum(start <= opens < end for start, end in shifts)
    short_since = opens if on_duty < minimum else None
    periods = []
    for time, change in movements(shifts, opens, closes):
        on_duty += change
        if short_since is None and on_duty < minimum:
            short_since = time
        elif short_since is not None and on_duty >= minimum:
            periods.append([short_since, time])
            short_since = None
    if short_since is not None:
        periods.append([short_since, closes])
    return periods
