"""The steps that turn one set of installed packages into another."""

from dataclasses import dataclass
from enum import StrEnum

from hamper.lock import Lock, Locked
from hamper.ordering import install_order


class Action(StrEnum):
    INSTALL = "install"
    UPGRADE = "upgrade"
    DOWNGRADE = "downgrade"
    REBUILD = "rebuild"
    REMOVE = "remove"


@dataclass(frozen=True)
class Step:
    """One change. An install has no `before`, and a removal has no `after`."""

    action: Action
    name: str
    before: Locked | None
    after: Locked | None

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.action} {self.before} -> {self.after}"
        return f"{self.action} {self.before or self.after}"


def _builds(lock: Lock) -> set[tuple[object, ...]]:
    """What ends up on disk. A package whose needs alone have changed can stay as it is."""
    return {(entry.name, entry.version, entry.features) for entry in lock.values()}


def _action(before: Locked | None, after: Locked) -> Action:
    if before is None:
        return Action.INSTALL
    if before.version < after.version:
        return Action.UPGRADE
    if before.version > after.version:
        return Action.DOWNGRADE
    return Action.REBUILD


def plan(installed: Lock | None, wanted: Lock) -> list[Step]:
    """The steps from `installed` to `wanted`, in an order that is safe to carry out."""
    installed = installed or Lock()
    changed = {name for name, *_ in _builds(wanted) - _builds(installed)}
    steps = []
    for name in install_order(wanted):
        if name in changed:
            before, after = installed.get(name), wanted[name]
            steps.append(Step(_action(before, after), name, before, after))
    # Until it has been replaced, an old release may still use a package that is going away.
    for name in reversed(install_order(installed)):
        if name not in wanted:
            steps.append(Step(Action.REMOVE, name, installed[name], None))
    return steps
