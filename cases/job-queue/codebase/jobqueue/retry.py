"""How often a failed job is tried again, and how soon."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RetryPolicy:
    """Exponential backoff with a ceiling."""

    max_attempts: int = 3
    base: float = 1
    factor: float = 2
    cap: float = 300

    def __post_init__(self) -> None:
        if self.max_attempts < 1:
            raise ValueError("max_attempts must be at least 1")
        if self.base < 0 or self.cap < 0:
            raise ValueError("base and cap must not be negative")
        if self.factor < 1:
            raise ValueError("factor must be at least 1")

    def is_exhausted(self, failures: int) -> bool:
        return failures >= self.max_attempts

    def backoff(self, failures: int) -> float:
        """The wait that follows the given failure, counted from 1."""
        # One step at a time, because the power overflows a float after 1,000 or so failures.
        wait = min(self.cap, self.base)
        for _ in range(failures - 1):
            wait = min(self.cap, wait * self.factor)
        return wait
