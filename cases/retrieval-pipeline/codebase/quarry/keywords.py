"""An inverted index, scored with BM25."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from quarry.analysis import Analyser
from quarry.model import Passage, PassageKey, Ranking

K1 = 1.2
B = 0.75


class KeywordIndex:
    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._postings: dict[str, dict[PassageKey, int]] = {}
        self._terms: dict[PassageKey, list[str]] = {}
        self._keys: dict[str, set[PassageKey]] = {}
        self._total_length = 0

    def add(self, passages: Sequence[Passage]) -> None:
        for passage in passages:
            terms = self._analyser.terms(passage.text)
            self._discard(passage.key)
            self._terms[passage.key] = terms
            self._keys.setdefault(passage.doc_id, set()).add(passage.key)
            self._total_length += len(terms)
            for term, count in Counter(terms).items():
                self._postings.setdefault(term, {})[passage.key] = count

    def remove(self, doc_id: str) -> None:
        for key in self._keys.pop(doc_id, ()):
            self._discard(key)

    def search(self, terms: Set[str], doc_ids: Set[str]) -> Ranking:
        """Ranks the passages of those documents that hold any of the terms."""
        scores: dict[PassageKey, float] = defaultdict(float)
        # A fixed order of addition keeps the scores the same to the last bit.
        for term in sorted(terms):
            postings = self._postings.get(term, {})
            rarity = self._rarity(len(postings))
            for key, count in postings.items():
                if key[0] in doc_ids:
                    scores[key] += rarity * self._strength(key, count)
        return sorted(scores.items(), key=lambda entry: (-entry[1], entry[0]))

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (len(self._terms) - holders + 0.5) / (holders + 0.5))

    def _strength(self, key: PassageKey, count: int) -> float:
        relative_length = len(self._terms[key]) * len(self._terms) / self._total_length
        return count * (K1 + 1) / (count + K1 * (1 - B + B * relative_length))

    def _discard(self, key: PassageKey) -> None:
        terms = self._terms.pop(key, [])
        self._total_length -= len(terms)
        for term in set(terms):
            del self._postings[term][key]
            if not self._postings[term]:
                del self._postings[term]
