WEEK = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def to_minutes(clock):
    hours, minutes = clock.split(":")
    return int(hours) * 60 + int(minutes)


class Shift:
    """One line of a weekly rota."""

    def __init__(self, name, days, start, end):
        self.name = name
        self.days = {WEEK.index(day) for day in days}
        self.start = to_minutes(start)
        self.end = to_minutes(end)

    def covers(self, day, minute):
        if self.start < self.end:
            return day in self.days and self.start <= minute < self.end
        return day in self.days and (minute >= self.start or minute < self.end)


def solve(rota, day, clock):
    shifts = [Shift(*line) for line in rota]
    moment = WEEK.index(day), to_minutes(clock)
    return sorted({shift.name for shift in shifts if shift.covers(*moment)})
