"""Counts the running jobs of each group against its limit."""

from collections import Counter
from collections.abc import Mapping


class Limits:
    def __init__(self, limits: Mapping[str, int]) -> None:
        for group, limit in limits.items():
            if limit < 1:
                raise ValueError(f"the limit of {group!r} must be at least 1")
        self._limits = dict(limits)
        self._taken: Counter[str | None] = Counter()

    def has_room(self, group: str | None) -> bool:
        if group is None or group not in self._limits:
            return True
        return self._taken[group] < self._limits[group]

    def acquire(self, group: str | None) -> None:
        self._taken[group] += 1

    def release(self, group: str | None) -> None:
        self._taken[group] -= 1
        if not self._taken[group]:
            del self._taken[group]
