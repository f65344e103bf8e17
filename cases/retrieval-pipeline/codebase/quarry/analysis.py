"""Normalising: from text as written to the terms that keyword search compares."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Stemmer = Callable[[str], str]

STOP_WORDS = frozenset("a an and are as at be by for in is it of on or that the to with".split())

# An accent may be written as a combining mark, which `\w` does not match.
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")


@dataclass(frozen=True)
class Token:
    """A term, and where its word stands in the text that was analysed."""

    term: str
    start: int
    end: int


def squeeze(text: str) -> str:
    """The text on one line, with single spaces between its words."""
    return " ".join(text.split())


def fold(word: str) -> str:
    """The word without case or accents."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word).casefold()
    return "".join(char for char in decomposed if not unicodedata.combining(char))


class Analyser:
    """Finds terms. Passages, queries and snippets share one, so that they agree."""

    def __init__(self, stemmer: Stemmer | None) -> None:
        self._stemmer = stemmer

    def tokens(self, text: str) -> Iterator[Token]:
        for match in _WORD.finditer(text):
            word = fold(match.group())
            if word in STOP_WORDS:
                continue
            term = word if self._stemmer is None else self._stemmer(word)
            yield Token(term, match.start(), match.end())

    def terms(self, text: str) -> list[str]:
        return [token.term for token in self.tokens(text)]
