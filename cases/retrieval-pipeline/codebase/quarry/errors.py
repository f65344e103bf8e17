"""The errors that callers are expected to catch."""


class QuarryError(Exception):
    """The base of this package's errors."""


class UnknownDocumentError(QuarryError):
    """No stored document has the id."""

    def __init__(self, doc_id: str) -> None:
        super().__init__(f"no document has the id {doc_id!r}")
        self.doc_id = doc_id


class EmbeddingError(QuarryError):
    """The embedder failed, or gave an answer that cannot be used."""
