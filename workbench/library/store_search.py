"""Searches the imported cases in memory, a keystroke at a time."""

from collections.abc import Sequence

from workbench.library.store_format import fold

Listing = dict[str, list[tuple[str, str]]]
"""By category, each case's id and its searchable words."""

_REMEMBERED = 16


class Search:
    """A scan, because no SQLite index serves words of one or two letters.

    Typing mostly lengthens a query, so each search starts from the smallest recent result that
    must contain its own.
    """

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._recent: list[tuple[set[str], Listing]] = []

    def find(self, words: Sequence[str]) -> dict[str, list[str]]:
        wanted = {fold(word) for word in words}
        wider = [
            (earlier, found)
            for earlier, found in self._recent
            if all(any(part in word for word in wanted) for part in earlier)
        ]
        done, found = min(
            [*wider, (set(), self._listing)], key=lambda past: sum(map(len, past[1].values()))
        )
        for word in sorted(wanted - done, key=len, reverse=True):  # long words exclude the most
            found = {
                category: matches
                for category, cases in found.items()
                if (matches := [case for case in cases if word in case[1]])
            }
        self._recent = [(wanted, found), *self._recent[: _REMEMBERED - 1]]
        return {category: [case[0] for case in cases] for category, cases in found.items()}
