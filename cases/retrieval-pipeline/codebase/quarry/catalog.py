"""The stored documents and their passages, from which the indexes are derived."""

from types import MappingProxyType

from quarry import chunking
from quarry.errors import UnknownDocumentError
from quarry.filters import Filter
from quarry.journal import Journal
from quarry.model import Document, Metadata, Passage, PassageKey


class Catalog:
    def __init__(self, passage_words: int) -> None:
        if passage_words < 1:
            raise ValueError("passage_words must be at least 1")
        self.journal = Journal()
        self._passage_words = passage_words
        self._documents: dict[str, Document] = {}
        self._passages: dict[str, list[Passage]] = {}

    def __len__(self) -> int:
        return len(self._documents)

    def __contains__(self, doc_id: str) -> bool:
        return doc_id in self._documents

    def put(self, doc_id: str, text: str, metadata: Metadata) -> None:
        if not doc_id:
            raise ValueError("a document needs an id")
        for field, value in metadata.items():
            if not isinstance(value, str | int | float):
                raise ValueError(f"metadata field {field!r} is neither a string nor a number")
        self._passages[doc_id] = chunking.split(doc_id, text, self._passage_words)
        self._documents[doc_id] = Document(doc_id, text, MappingProxyType(dict(metadata)))
        self.journal.record(doc_id)

    def delete(self, doc_id: str) -> None:
        self._require(doc_id)
        del self._documents[doc_id]
        del self._passages[doc_id]
        self.journal.record(doc_id)

    def document(self, doc_id: str) -> Document:
        self._require(doc_id)
        return self._documents[doc_id]

    def passages(self, doc_id: str) -> list[Passage]:
        self._require(doc_id)
        return list(self._passages[doc_id])

    def passage(self, key: PassageKey) -> Passage:
        doc_id, number = key
        return self._passages[doc_id][number]

    def passage_count(self) -> int:
        return sum(len(passages) for passages in self._passages.values())

    def select(self, where: Filter | None) -> set[str]:
        """The ids of the documents that the filter accepts."""
        if where is None:
            return set(self._documents)
        return {doc.id for doc in self._documents.values() if where.accepts(doc.metadata)}

    def _require(self, doc_id: str) -> None:
        if doc_id not in self:
            raise UnknownDocumentError(doc_id)
