"""A source that is held in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from hamper.errors import DuplicateRelease, UnknownPackage, UnknownRelease
from hamper.names import canonical
from hamper.release import Release
from hamper.version import Version


class Index:
    """Releases can be published and yanked, but never changed or deleted."""

    def __init__(self) -> None:
        self._packages: dict[str, dict[Version, Release]] = {}

    def publish(
        self,
        name: str,
        version: str,
        requires: Iterable[str] = (),
        features: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        release = Release.of(name, version, requires, features)
        published = self._packages.setdefault(release.name, {})
        if release.version in published:
            raise DuplicateRelease(f"{release} is already published")
        published[release.version] = release

    def yank(self, name: str, version: str) -> None:
        published = self._packages.get(canonical(name), {})
        release = published.get(Version.parse(version))
        if release is None:
            raise UnknownRelease(f"{name} {version} was never published")
        published[release.version] = replace(release, yanked=True)

    def releases(self, name: str) -> list[Release]:
        published = self._packages.get(canonical(name))
        if published is None:
            raise UnknownPackage(name)
        return list(published.values())
