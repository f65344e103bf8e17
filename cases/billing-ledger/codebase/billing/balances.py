"""The balance of one account on any day."""

from datetime import date

from billing.periods import month_of


class RunningBalance:
    """Movements filed by month.

    Reports ask about the same few months over and over, so the figure brought forward
    into a month is kept once it has been added up.
    """

    def __init__(self) -> None:
        self.current = 0
        self._movements: dict[date, list[tuple[date, int]]] = {}
        self._brought_forward: dict[date, int] = {}

    def add(self, day: date, amount: int) -> None:
        month = month_of(day)
        self.current += amount
        self._movements.setdefault(month, []).append((day, amount))
        for kept in self._brought_forward:
            if kept > month:
                self._brought_forward[kept] += amount

    def at(self, day: date) -> int:
        """The balance at the end of `day`."""
        month = month_of(day)
        so_far = sum(amount for when, amount in self._movements.get(month, ()) if when <= day)
        return self._opening(month) + so_far

    def _opening(self, month: date) -> int:
        if month not in self._brought_forward:
            self._brought_forward[month] = sum(
                amount
                for earlier, movements in self._movements.items()
                if earlier < month
                for _, amount in movements
            )
        return self._brought_forward[month]
