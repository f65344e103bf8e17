"""Answers to the questions that people ask about a lock."""

from collections import deque

from hamper.catalog import Catalog
from hamper.lock import Lock
from hamper.names import canonical
from hamper.release import Source
from hamper.version import Version


def why(lock: Lock, name: str) -> list[str]:
    """A shortest path from a root to the package, or an empty list."""
    target = canonical(name)
    paths = deque([root] for root in sorted(lock.roots))
    seen = set(lock.roots)
    while paths:
        path = paths.popleft()
        if path[-1] == target:
            return path
        for need in sorted(lock[path[-1]].needs - seen):
            seen.add(need)
            paths.append([*path, need])
    return []


def tree(lock: Lock) -> str:
    """The roots, with what each package needs indented below it."""
    rows = []
    drawn: set[str] = set()
    stack = [(root, 0) for root in sorted(lock.roots, reverse=True)]
    while stack:
        name, depth = stack.pop()
        entry = lock[name]
        row = f"{'  ' * depth}{entry}"
        if name in drawn and entry.needs:
            rows.append(f"{row} ...")
            continue
        rows.append(row)
        drawn.add(name)
        stack += [(need, depth + 1) for need in sorted(entry.needs, reverse=True)]
    return "\n".join(rows)


def outdated(lock: Lock, source: Source) -> dict[str, Version]:
    """The newest usable version of each package for which that is newer than the locked one."""
    catalog = Catalog(source)
    newer = {}
    for name, entry in lock.items():
        usable = catalog.candidates(name)
        if usable and usable[0].version > entry.version:
            newer[name] = usable[0].version
    return newer


def withdrawn(lock: Lock, source: Source) -> list[str]:
    """The packages whose locked release has been yanked, or is no longer on offer."""
    catalog = Catalog(source)
    names = []
    for name, entry in lock.items():
        offered = {release.version for release in catalog.published(name) if not release.yanked}
        if entry.version not in offered:
            names.append(name)
    return names
