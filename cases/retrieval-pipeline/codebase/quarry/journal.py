"""The order in which documents were written, for readers that catch up later."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """A document was put or deleted. The catalog knows what became of it."""

    position: int
    doc_id: str


class Journal:
    """An append-only list of writes. A reader that has seen none is at position 0."""

    def __init__(self) -> None:
        self._doc_ids: list[str] = []

    def record(self, doc_id: str) -> None:
        self._doc_ids.append(doc_id)

    def since(self, position: int) -> list[Change]:
        """The changes after `position`, oldest first."""
        unread = self._doc_ids[position:]
        return [Change(n, doc_id) for n, doc_id in enumerate(unread, start=position + 1)]
