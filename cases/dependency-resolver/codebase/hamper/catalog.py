"""The releases that one operation may choose from, in order of preference."""

from collections.abc import Mapping

from hamper.errors import UnknownPackage
from hamper.release import Release, Source
from hamper.version import Version


class Catalog:
    """A view of a source that asks about each package once.

    The search returns to a package many times, and must get the same answer each time.
    """

    def __init__(
        self, source: Source, pins: Mapping[str, Version] | None = None, prereleases: bool = False
    ) -> None:
        self._source = source
        self._pins = pins or {}
        self._prereleases = prereleases
        self._known: dict[str, list[Release]] = {}

    def published(self, name: str) -> list[Release]:
        """Every release of the package, newest first."""
        if name not in self._known:
            try:
                found = list(self._source.releases(name))
            except UnknownPackage:
                found = []
            self._known[name] = sorted(found, key=lambda release: release.version, reverse=True)
        return self._known[name]

    def candidates(self, name: str) -> list[Release]:
        """The releases to try: the pinned one, then the usable ones from newest to oldest."""
        pin = self._pins.get(name)
        published = self.published(name)
        pinned = [release for release in published if release.version == pin]
        others = [release for release in published if release.version != pin]
        return pinned + [release for release in others if self._usable(release)]

    def _usable(self, release: Release) -> bool:
        return not release.yanked and (self._prereleases or not release.version.is_prerelease)
