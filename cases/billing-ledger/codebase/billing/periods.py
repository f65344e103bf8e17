"""Calendar arithmetic for billing periods."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

from billing.errors import InvalidInput

ONE_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """A stretch of service. Each period's `end` is the `start` of the next."""

    start: date
    end: date

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise InvalidInput(f"a period cannot run from {self.start} back to {self.end}")

    def __contains__(self, day: date) -> bool:
        return self.start <= day < self.end

    def __str__(self) -> str:
        return f"{self.start} to {self.last_day}"

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    @property
    def last_day(self) -> date:
        return self.end - ONE_DAY

    def split(self, day: date) -> tuple["Period", "Period"]:
        """The part before `day`, and the rest."""
        return Period(self.start, day), Period(day, self.end)


def month_of(day: date) -> date:
    """The first day of the month that holds `day`."""
    return day.replace(day=1)


def add_months(day: date, months: int) -> date:
    """The same day of a later month, or that month's last day if it is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    longest = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, longest))


def nth_period(anchor: date, months: int, n: int) -> Period:
    """Period number `n`, from 0. Counting from the anchor keeps the 31st after a February."""
    return Period(add_months(anchor, n * months), add_months(anchor, (n + 1) * months))
