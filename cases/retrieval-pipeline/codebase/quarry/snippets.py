"""Choosing the sentence to quote from a passage, and citing it."""

from collections.abc import Set

from quarry.analysis import Analyser
from quarry.chunking import sentence_spans
from quarry.model import Document, Passage, Snippet


def _cite(document: Document, start: int, end: int) -> str:
    first = document.text.count("\n", 0, start) + 1
    last = first + document.text.count("\n", start, end)
    lines = f"L{first}" if first == last else f"L{first}-L{last}"
    return f"{document.id}#{lines}"


def quote(document: Document, passage: Passage, terms: Set[str], analyser: Analyser) -> Snippet:
    """The passage's first sentence among those with the most distinct terms."""
    candidates = []
    for left, right in sentence_spans(passage.text):
        tokens = analyser.tokens(passage.text[left:right])
        matches = [token for token in tokens if token.term in terms]
        candidates.append((passage.start + left, passage.start + right, matches))
    start, end, matches = max(candidates, key=lambda c: len({token.term for token in c[2]}))
    return Snippet(
        text=document.text[start:end],
        start=start,
        end=end,
        highlights=tuple((start + token.start, start + token.end) for token in matches),
        citation=_cite(document, start, end),
    )
