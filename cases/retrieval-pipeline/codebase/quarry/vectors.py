"""Exact nearest-neighbour search over the passages' vectors."""

from collections.abc import Sequence, Set

from quarry.embedding import Encoder, Vector
from quarry.model import Passage, Ranking


def _cosine(left: Vector, right: Vector) -> float:
    """The encoder has scaled both vectors, so there is nothing to divide by."""
    return sum(a * b for a, b in zip(left, right, strict=True))


class VectorIndex:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, dict[int, Vector]] = {}

    def add(self, passages: Sequence[Passage]) -> None:
        vectors = self._encoder.encode([passage.text for passage in passages])
        for passage, vector in zip(passages, vectors, strict=True):
            self._vectors.setdefault(passage.doc_id, {})[passage.number] = vector

    def remove(self, doc_id: str) -> None:
        self._vectors.pop(doc_id, None)

    def search(self, query: str, doc_ids: Set[str]) -> Ranking:
        """Ranks all passages of those documents, nearest to the query first."""
        [target] = self._encoder.encode([query])
        found = [
            ((doc_id, number), _cosine(target, vector))
            for doc_id in doc_ids
            for number, vector in self._vectors.get(doc_id, {}).items()
        ]
        return sorted(found, key=lambda entry: (-entry[1], entry[0]))
