"""The search for a set of releases that fit together."""

from collections.abc import Iterable, Iterator

from hamper.catalog import Catalog
from hamper.errors import ResolutionError
from hamper.lock import Lock, Locked
from hamper.names import name_set
from hamper.release import Source
from hamper.requirement import Requirement
from hamper.selection import Selection, Slot


class _Search:
    """Depth first, on a stack of its own so that a deep graph cannot exhaust Python's."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._dead_end: ResolutionError | None = None

    def complete(self, start: Selection) -> Selection:
        stack: list[Iterator[Selection]] = [iter([start])]
        while stack:
            selection = next(stack[-1], None)
            if selection is None:
                stack.pop()
            elif slot := selection.undecided():
                stack.append(self._branches(selection, slot))
            else:
                return selection
        assert self._dead_end is not None
        raise self._dead_end

    def _branches(self, selection: Selection, slot: Slot) -> Iterator[Selection]:
        """Each way to decide one package, best first."""
        fitting = [each for each in self._catalog.candidates(slot.name) if slot.accepts(each)]
        if not fitting:
            self._note(slot.conflict())
        for release in fitting:
            try:
                branch = selection.choosing(release)
            except ResolutionError as conflict:
                self._note(conflict)
            else:
                yield branch

    def _note(self, conflict: ResolutionError) -> None:
        # The first dead end involves the newest releases, which are the ones people expect.
        if self._dead_end is None:
            self._dead_end = conflict


def _to_lock(roots: list[Requirement], selection: Selection) -> Lock:
    entries = [
        Locked.of(slot.release, slot.features) for slot in selection.slots.values() if slot.release
    ]
    return Lock((root.name for root in roots), entries)


def resolve(
    requirements: Iterable[str],
    source: Source,
    *,
    lock: Lock | None = None,
    upgrade: Iterable[str] = (),
    prereleases: bool = False,
) -> Lock:
    """Choose a release of every package that the requirements lead to."""
    roots = [Requirement.parse(text) for text in requirements]
    unpinned = name_set(upgrade)
    pins = {name: entry.version for name, entry in (lock or {}).items() if name not in unpinned}
    start = Selection()
    start.require(roots)
    selection = _Search(Catalog(source, pins, prereleases)).complete(start)
    return _to_lock(roots, selection)
