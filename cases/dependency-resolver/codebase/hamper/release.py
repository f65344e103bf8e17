"""Releases, and the interface of the sources that they come from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

from hamper.names import canonical
from hamper.requirement import Requirement
from hamper.version import Version


def _parsed(texts: Iterable[str]) -> tuple[Requirement, ...]:
    return tuple(Requirement.parse(text) for text in texts)


@dataclass(frozen=True)
class Release:
    """One published version of a package."""

    name: str
    version: Version
    requires: tuple[Requirement, ...] = ()
    features: Mapping[str, tuple[Requirement, ...]] = field(default_factory=dict, hash=False)
    yanked: bool = False

    @classmethod
    def of(
        cls,
        name: str,
        version: str,
        requires: Iterable[str] = (),
        features: Mapping[str, Iterable[str]] | None = None,
        yanked: bool = False,
    ) -> Self:
        optional = {canonical(key): _parsed(texts) for key, texts in (features or {}).items()}
        return cls(canonical(name), Version.parse(version), _parsed(requires), optional, yanked)

    def meets(self, requirement: Requirement) -> bool:
        has_features = requirement.features <= self.features.keys()
        return has_features and requirement.constraint.allows(self.version)

    def added_by(self, features: Iterable[str]) -> list[Requirement]:
        """The requirements that come with these features."""
        return [each for feature in sorted(features) for each in self.features.get(feature, ())]

    def requirements(self, features: Iterable[str]) -> list[Requirement]:
        """Everything that this release requires when these features are on."""
        return [*self.requires, *self.added_by(features)]

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


class Source(Protocol):
    """Somewhere to look packages up."""

    def releases(self, name: str) -> Iterable[Release]:
        """The releases of a package, in any order. Raises UnknownPackage or SourceError."""
        ...
