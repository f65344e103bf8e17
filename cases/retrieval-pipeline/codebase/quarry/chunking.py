"""Cutting a document into sentences and passages."""

import re
from collections.abc import Iterator

from quarry.model import Passage, Span

_WORD = re.compile(r"\S+")
_SENTENCE_ENDS = (".", "!", "?")


def _paragraphs(text: str) -> Iterator[list[Span]]:
    """The words of each paragraph."""
    words: list[Span] = []
    for match in _WORD.finditer(text):
        if words and text.count("\n", words[-1][1], match.start()) > 1:
            yield words
            words = []
        words.append(match.span())
    if words:
        yield words


def _sentences(text: str, paragraph: list[Span]) -> Iterator[list[Span]]:
    """The words of each sentence in a paragraph."""
    words: list[Span] = []
    for start, end in paragraph:
        words.append((start, end))
        if text.endswith(_SENTENCE_ENDS, start, end):
            yield words
            words = []
    if words:
        yield words


def _pack(sentences: Iterator[list[Span]], max_words: int) -> Iterator[list[Span]]:
    """Joins neighbouring sentences for as long as they fit."""
    words: list[Span] = []
    for sentence in sentences:
        for offset in range(0, len(sentence), max_words):
            piece = sentence[offset : offset + max_words]
            if len(words) + len(piece) > max_words:
                yield words
                words = []
            words.extend(piece)
    if words:
        yield words


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence of the text starts and ends."""
    return [
        (words[0][0], words[-1][1])
        for paragraph in _paragraphs(text)
        for words in _sentences(text, paragraph)
    ]


def split(doc_id: str, text: str, max_words: int) -> list[Passage]:
    """The document's passages, in order. A blank document has none."""
    passages: list[Passage] = []
    for paragraph in _paragraphs(text):
        for words in _pack(_sentences(text, paragraph), max_words):
            start, end = words[0][0], words[-1][1]
            passages.append(Passage(doc_id, len(passages), start, end, text[start:end]))
    return passages
