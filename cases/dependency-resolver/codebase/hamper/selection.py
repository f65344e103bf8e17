"""A partial answer: what has been asked for so far, and what has been chosen."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

from hamper.errors import ResolutionError
from hamper.release import Release
from hamper.requirement import Requirement


@dataclass(frozen=True)
class Demand:
    """A requirement and the release that has it, which is None for the project."""

    requirement: Requirement
    origin: Release | None

    def __str__(self) -> str:
        return f"{self.origin or 'the project'} requires {self.requirement}"


@dataclass
class Slot:
    """A package that is needed. `release` is None until it has been decided."""

    name: str
    demands: tuple[Demand, ...] = ()
    features: frozenset[str] = frozenset()
    release: Release | None = None

    def accepts(self, release: Release) -> bool:
        return all(release.meets(demand.requirement) for demand in self.demands)

    def conflict(self) -> ResolutionError:
        return ResolutionError(self.name, [str(demand) for demand in self.demands])


class Selection:
    """The slots of one branch of the search, in the order in which they were first required."""

    def __init__(self, slots: Iterable[Slot] = ()) -> None:
        self.slots = {slot.name: slot for slot in slots}

    def undecided(self) -> Slot | None:
        """The package to decide next, or None when the selection is complete."""
        return next((slot for slot in self.slots.values() if slot.release is None), None)

    def choosing(self, release: Release) -> "Selection":
        """A new branch with this release chosen. Raises ResolutionError if it clashes."""
        branch = Selection(copy(slot) for slot in self.slots.values())
        slot = branch.slots[release.name]
        slot.release = release
        branch.require(release.requirements(slot.features), origin=release)
        return branch

    def require(self, requirements: Iterable[Requirement], origin: Release | None = None) -> None:
        """Record requirements, and those of any features they turn on in chosen releases."""
        queue = deque(Demand(requirement, origin) for requirement in requirements)
        while queue:
            demand = queue.popleft()
            wanted = demand.requirement
            slot = self.slots.setdefault(wanted.name, Slot(wanted.name))
            turned_on = wanted.features - slot.features
            slot.demands += (demand,)
            slot.features |= turned_on
            if slot.release is None:
                continue
            if not slot.release.meets(wanted):
                raise slot.conflict()
            queue.extend(Demand(each, slot.release) for each in slot.release.added_by(turned_on))
