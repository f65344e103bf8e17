"""Several sources, consulted in order of trust."""

from collections.abc import Iterable

from hamper.errors import UnknownPackage
from hamper.release import Release, Source


class Chain:
    """The first source that knows a package supplies all of its releases.

    Releases are never merged. Otherwise anyone could take over a private package by publishing a
    higher version under its name.
    """

    def __init__(self, *sources: Source) -> None:
        self._sources = sources

    def releases(self, name: str) -> Iterable[Release]:
        for source in self._sources:
            try:
                return list(source.releases(name))
            except UnknownPackage:
                continue
        raise UnknownPackage(name)
