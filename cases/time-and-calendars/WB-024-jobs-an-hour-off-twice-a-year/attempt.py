from bisect import bisect_right
from datetime import datetime, time, timedelta

DAY = timedelta(days=1)
DAY_SETS = {
    "daily": {0, 1, 2, 3, 4, 5, 6},
    "weekdays": {0, 1, 2, 3, 4},
    "weekends": {5, 6},
}


class Zone:
    """The UTC offsets that one place has used."""

    def __init__(self, offset, changes):
        self.moments = []
        self.offsets = [timedelta(minutes=offset)]
        for moment, minutes in changes:
            self.moments.append(datetime.fromisoformat(moment))
            self.offsets.append(timedelta(minutes=minutes))

    def offset_at(self, moment):
        return self.offsets[bisect_right(self.moments, moment)]

    def to_local(self, moment):
        return moment + self.offset_at(moment)

    def to_utc(self, moment):
        guess = moment - self.offset_at(moment)
        return moment - self.offset_at(guess)


class Job:
    """Work that is set for one time of day."""

    def __init__(self, name, clock, days):
        self.name = name
        self.clock = time.fromisoformat(clock)
        self.days = DAY_SETS[days]

    def runs(self, zone, start, end):
        """Yield the moment of each run from start up to end."""
        # A change close to midnight can carry a run into the neighbouring date.
        day = zone.to_local(start).date() - DAY
        last = zone.to_local(end).date() + DAY
        while day <= last:
            moment = zone.to_utc(datetime.combine(day, self.clock))
            if day.weekday() in self.days and start <= moment < end:
                yield moment
            day += DAY


def solve(offset, changes, jobs, start, end):
    zone = Zone(offset, changes)
    start, end = datetime.fromisoformat(start), datetime.fromisoformat(end)
    plan = []
    for job in (Job(*line) for line in jobs):
        for moment in job.runs(zone, start, end):
            plan.append([moment.isoformat(" ", "minutes"), job.name])
    return sorted(plan)
