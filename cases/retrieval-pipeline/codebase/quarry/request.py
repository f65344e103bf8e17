"""The arguments of one search, and the limits that they put on its ranking."""

from collections import Counter
from dataclasses import dataclass

from quarry.filters import Filter
from quarry.fusion import METHODS
from quarry.model import Ranking

MODES = ("keyword", "vector", "hybrid")


@dataclass(frozen=True)
class Request:
    query: str
    mode: str
    fusion: str
    vector_weight: float
    where: Filter | None
    limit: int
    per_document: int | None
    min_score: float | None

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}")
        if self.fusion not in METHODS:
            raise ValueError(f"fusion must be one of {', '.join(METHODS)}")
        if not 0 <= self.vector_weight <= 1:
            raise ValueError("vector_weight must be from 0 to 1")
        if self.limit < 1:
            raise ValueError("limit must be at least 1")
        if self.per_document is not None and self.per_document < 1:
            raise ValueError("per_document must be at least 1")

    def trim(self, ranking: Ranking) -> Ranking:
        """The part of the ranking that the caller asked for."""
        kept: Ranking = []
        taken: Counter[str] = Counter()
        for (doc_id, number), score in ranking:
            if self.min_score is not None and score < self.min_score:
                continue
            if taken[doc_id] == self.per_document:
                continue
            taken[doc_id] += 1
            kept.append(((doc_id, number), score))
            if len(kept) == self.limit:
                break
        return kept
