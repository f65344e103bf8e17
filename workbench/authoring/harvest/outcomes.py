"""What comes of each commit."""

from typing import NamedTuple


class Made(NamedTuple):
    id: str
    commit: str
    title: str


class Skipped(NamedTuple):
    commit: str
    reason: str
    candidate: bool = True
    """It changes both code and tests. Most commits do not, and are only counted."""


class Unusable(Exception):
    """The commit makes no fair case. The message says why."""


class NoCandidate(Unusable):
    """It is not even the shape of a fix."""


class DoesNotRun(Unusable):
    """Its tests cannot run even with the fix, so the next commit's may well not either."""
