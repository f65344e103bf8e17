"""Keyword and vector search over plain-text documents, with cited snippets."""

from quarry.context import Context, build_context
from quarry.errors import EmbeddingError, QuarryError, UnknownDocumentError
from quarry.filters import Filter, all_of, any_of, at_least, at_most, equals, negate, one_of
from quarry.model import Document, Hit, Passage, Snippet, Stats
from quarry.retriever import Retriever

__all__ = [
    "Context",
    "Document",
    "EmbeddingError",
    "Filter",
    "Hit",
    "Passage",
    "QuarryError",
    "Retriever",
    "Snippet",
    "Stats",
    "UnknownDocumentError",
    "all_of",
    "any_of",
    "at_least",
    "at_most",
    "build_context",
    "equals",
    "negate",
    "one_of",
]
