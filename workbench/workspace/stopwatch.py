"""Turns signs of work into active time.

It goes by the monotonic clock, which all processes share, which nobody can set, and which stands
still while the machine sleeps.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from workbench.workspace.sittings import Share

SCREEN_PAUSE = 5 * 60
COMMAND_PAUSE = 10 * 60  # commands see nothing of the keys or the saves between them


class Sign(NamedTuple):
    """A key, a save or a command."""

    tick: float
    pause: float
    """The longest wait before it that still counts as work."""
    work: bool = True
    """Without this, it only says that the case is still on the screen."""


def advance(share: Share, signs: Iterable[Sign], left: float | None) -> bool:
    """Add the time up to each sign. Returns whether the last came after time that was left out.

    `left` is what a running timer had at the start. On the screens it runs through any pause.
    """
    runs_out, after_a_gap = share.clock + (left or 0), False
    for tick, pause, work in signs:
        gap = math.inf if share.tick is None else tick - share.tick
        if -SCREEN_PAUSE < gap < 0:
            continue  # a command has counted this time while the screens held on to the sign
        counted = work and 0 <= gap <= pause
        uncounted = max(gap - share.waited, 0) if 0 <= gap < math.inf else 0
        if counted:
            share.clock += uncounted
            share.seconds += gap
        elif pause == SCREEN_PAUSE:
            share.clock += max(min(uncounted, runs_out - share.clock), 0)
        if work:
            share.tick, share.waited, after_a_gap = tick, 0, not counted
        else:
            share.waited += uncounted
    share.seconds, share.clock = round(share.seconds, 2), round(share.clock, 2)
    return after_a_gap
