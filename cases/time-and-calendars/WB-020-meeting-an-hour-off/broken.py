MINUTES_PER_DAY = 24 * 60


def to_minutes(text):
    """Read a clock time or a UTC offset as a number of minutes."""
    hours, minutes = text.split(":")
    return int(hours) * 60 + int(minutes)


def solve(clock, source, target):
    utc = to_minutes(clock) - to_minutes(source)
    days, minute = divmod(utc + to_minutes(target), MINUTES_PER_DAY)
    return [days, f"{minute // 60:02}:{minute % 60:02}"]
