"""The values that pass between the stages of the pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass

Value = str | int | float
Metadata = Mapping[str, Value]
Span = tuple[int, int]

PassageKey = tuple[str, int]
"""A document's id, and the number of a passage within it."""

Ranking = list[tuple[PassageKey, float]]
"""Passages with their scores, best first."""


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    metadata: Metadata


@dataclass(frozen=True)
class Passage:
    """The unit of indexing: `text` is the document's text from `start` to `end`."""

    doc_id: str
    number: int
    start: int
    end: int
    text: str

    @property
    def key(self) -> PassageKey:
        return self.doc_id, self.number


@dataclass(frozen=True)
class Snippet:
    """A quoted sentence. All offsets count from the start of the document."""

    text: str
    start: int
    end: int
    highlights: tuple[Span, ...]
    citation: str


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    snippet: Snippet
    metadata: Metadata

    @property
    def doc_id(self) -> str:
        return self.passage.doc_id


@dataclass(frozen=True)
class Stats:
    documents: int
    passages: int
    cache_hits: int
    cache_misses: int
