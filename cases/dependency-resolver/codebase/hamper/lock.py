"""The outcome of resolving: exact releases, and which of them needs which."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from hamper.names import with_features
from hamper.release import Release
from hamper.version import Version


@dataclass(frozen=True)
class Locked:
    """One package of a lock."""

    name: str
    version: Version
    features: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()

    @classmethod
    def of(cls, release: Release, features: Iterable[str]) -> Self:
        enabled = frozenset(features)
        required = frozenset(requirement.name for requirement in release.requirements(enabled))
        return cls(release.name, release.version, enabled, required - {release.name})

    def __str__(self) -> str:
        return f"{with_features(self.name, self.features)} {self.version}"


class Lock(Mapping[str, Locked]):
    """Entries by name, and the names that the project itself requires."""

    def __init__(self, roots: Iterable[str] = (), entries: Iterable[Locked] = ()) -> None:
        self.roots = frozenset(roots)
        self._entries = {entry.name: entry for entry in sorted(entries, key=lambda e: e.name)}

    def __getitem__(self, name: str) -> Locked:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lock):
            return NotImplemented
        return self.roots == other.roots and self._entries == other._entries

    def __repr__(self) -> str:
        return f"<Lock {', '.join(str(entry) for entry in self.values())}>"
