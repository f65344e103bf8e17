"""Resolve, lock and plan the installation of hamper packages."""

from hamper.chain import Chain
from hamper.constraint import Constraint
from hamper.errors import (
    CycleError,
    DuplicateRelease,
    HamperError,
    ParseError,
    ResolutionError,
    SourceError,
    UnknownPackage,
    UnknownRelease,
)
from hamper.index import Index
from hamper.lock import Lock, Locked
from hamper.lockfile import dumps, loads
from hamper.mirror import Mirror
from hamper.planner import Action, Step, plan
from hamper.release import Release, Source
from hamper.reports import outdated, tree, why, withdrawn
from hamper.requirement import Requirement
from hamper.solver import resolve
from hamper.version import Version

__all__ = [
    "Action",
    "Chain",
    "Constraint",
    "CycleError",
    "DuplicateRelease",
    "HamperError",
    "Index",
    "Lock",
    "Locked",
    "Mirror",
    "ParseError",
    "Release",
    "Requirement",
    "ResolutionError",
    "Source",
    "SourceError",
    "Step",
    "UnknownPackage",
    "UnknownRelease",
    "Version",
    "dumps",
    "loads",
    "outdated",
    "plan",
    "resolve",
    "tree",
    "why",
    "withdrawn",
]
