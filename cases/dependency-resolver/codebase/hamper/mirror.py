"""A source that reads the listings which a mirror serves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from hamper.errors import ParseError, SourceError, UnknownPackage
from hamper.lines import read_lines
from hamper.names import canonical
from hamper.release import Release
from hamper.version import Version


@dataclass
class _Draft:
    """A release whose lines are still being read."""

    version: str
    requires: list[str] = field(default_factory=list)
    features: dict[str, list[str]] = field(default_factory=dict)


def _read_listing(name: str, text: str) -> Iterator[Release]:
    drafts: list[_Draft] = []
    yanks: set[Version] = set()
    for line in read_lines(text):
        if line.keyword == "release":
            drafts.append(_Draft(line.rest))
        elif line.keyword == "yank":
            yanks.add(Version.parse(line.rest))
        elif line.keyword == "requires" and drafts:
            drafts[-1].requires.append(line.rest)
        elif line.keyword == "feature" and drafts:
            feature, _, listed = line.rest.partition(":")
            drafts[-1].features[feature] = [each for each in listed.split(";") if each.strip()]
        else:
            raise line.error(f"unexpected {line.keyword!r}")
    for draft in drafts:
        yanked = Version.parse(draft.version) in yanks
        yield Release.of(name, draft.version, draft.requires, draft.features, yanked)


class Mirror:
    """`fetch` returns the listing of a package, or None if there is no such package."""

    def __init__(self, fetch: Callable[[str], str | None]) -> None:
        self._fetch = fetch

    def releases(self, name: str) -> Iterator[Release]:
        name = canonical(name)
        try:
            text = self._fetch(name)
        except OSError as error:
            raise SourceError(f"could not fetch the listing of {name}: {error}") from error
        if text is None:
            raise UnknownPackage(name)
        try:
            yield from _read_listing(name, text)
        except ParseError as error:
            raise SourceError(f"the listing of {name} is malformed: {error}") from error
