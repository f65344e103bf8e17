"""Keeping an index in step with the catalog."""

from collections.abc import Sequence
from typing import Protocol

from quarry.catalog import Catalog
from quarry.model import Passage


class Index(Protocol):
    def add(self, passages: Sequence[Passage]) -> None:
        """Indexes the passages, each in place of any that has its key."""

    def remove(self, doc_id: str) -> None:
        """Forgets all passages of the document, if there are any."""


class Follower:
    """Feeds one index from the journal.

    Each index has its own, so that keyword search neither waits for the embedder nor fails with it.
    """

    def __init__(self, catalog: Catalog, index: Index) -> None:
        self._catalog = catalog
        self._index = index
        self._position = 0

    def catch_up(self) -> set[str]:
        """Applies the writes that the index has not seen, and returns their documents' ids."""
        changes = self._catalog.journal.since(self._position)
        if not changes:
            return set()
        touched = dict.fromkeys(change.doc_id for change in changes)
        passages: list[Passage] = []
        for doc_id in touched:
            self._index.remove(doc_id)
            if doc_id in self._catalog:
                passages.extend(self._catalog.passages(doc_id))
        self._index.add(passages)
        # Last, so that if the index raises, the same changes are read again next time.
        self._position = changes[-1].position
        return set(touched)
