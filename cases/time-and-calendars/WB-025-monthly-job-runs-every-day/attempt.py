from datetime import date, timedelta
from itertools import islice, product


def expand(part, low, high):
    """Return the numbers that one part of a field stands for."""
    span, _, step = part.partition("/")
    if span == "*":
        first, last = low, high
    elif "-" in span:
        first, last = map(int, span.split("-"))
    else:
        first = last = int(span)
    return range(first, last + 1, int(step or 1))


class Field:
    """One column of a cron line. Values of a cyclic field wrap at its period."""

    def __init__(self, text, low, high, period=None):
        self.values = set()
        for part in text.split(","):
            for value in expand(part, low, high):
                self.values.add(value % period if period else value)
        self.restricted = len(self.values) < (period or high - low + 1)


class Schedule:
    """A parsed cron line."""

    def __init__(self, line):
        minute, hour, day, month, weekday = line.split()
        self.minute = Field(minute, 0, 59)
        self.hour = Field(hour, 0, 23)
        self.day = Field(day, 1, 31)
        self.month = Field(month, 1, 12)
        self.weekday = Field(weekday, 0, 7, period=7)

    def runs_on(self, day):
        if day.month not in self.month.values:
            return False
        by_day = day.day in self.day.values
        by_weekday = day.isoweekday() % 7 in self.weekday.values
        if self.day.restricted and self.weekday.restricted:
            return by_day or by_weekday
        return by_day and by_weekday

    def runs(self, first, last):
        """Yield the runs on the dates first to last, in order."""
        hours, minutes = sorted(self.hour.values), sorted(self.minute.values)
        day = first
        while day <= last:
            if self.runs_on(day):
                for hour, minute in product(hours, minutes):
                    yield f"{day} {hour:02}:{minute:02}"
            day += timedelta(days=1)


def solve(line, first, last, limit):
    runs = Schedule(line).runs(date.fromisoformat(first), date.fromisoformat(last))
    return list(islice(runs, limit))
