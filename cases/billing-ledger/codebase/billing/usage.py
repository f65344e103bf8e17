"""The log of metered usage, by subscription and day."""

from collections import Counter, defaultdict
from datetime import date

from billing.errors import InvalidInput


class UsageLog:
    def __init__(self) -> None:
        self._daily: defaultdict[str, Counter[date]] = defaultdict(Counter)

    def record(self, subscription: str, quantity: int, on: date) -> None:
        if quantity < 1:
            raise InvalidInput(f"usage must be at least 1, not {quantity}")
        self._daily[subscription][on] += quantity

    def total(self, subscription: str, since: date, until: date) -> int:
        """How much a subscription used between two dates."""
        daily = self._daily[subscription]
        return sum(quantity for day, quantity in daily.items() if since <= day <= until)
