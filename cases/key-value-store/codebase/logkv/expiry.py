"""Times to live, which callers give, and deadlines, which the store keeps."""

import math
from collections.abc import Callable

Clock = Callable[[], float]

NEVER = math.inf


def check_ttl(ttl: float | None) -> None:
    if ttl is None:
        return
    if isinstance(ttl, bool) or not isinstance(ttl, int | float):
        raise TypeError(f"ttl must be a number of seconds, not {type(ttl).__name__}")
    if not ttl > 0:
        raise ValueError(f"ttl must be positive, not {ttl}")


def deadline_after(start: float, ttl: float | None) -> float:
    return NEVER if ttl is None else start + ttl


def has_passed(deadline: float, now: float) -> bool:
    return deadline <= now


def time_left(deadline: float, now: float) -> float | None:
    return None if deadline == NEVER else deadline - now
