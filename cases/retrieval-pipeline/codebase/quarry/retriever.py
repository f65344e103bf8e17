"""The public face of the package, which wires its stages together."""

from collections.abc import Set

from quarry.analysis import Analyser, Stemmer, squeeze
from quarry.cache import QueryCache
from quarry.catalog import Catalog
from quarry.embedding import Embedder, Encoder
from quarry.filters import Filter
from quarry.fusion import fuse
from quarry.indexing import Follower
from quarry.keywords import KeywordIndex
from quarry.model import Document, Hit, Metadata, Passage, PassageKey, Ranking, Stats
from quarry.request import Request
from quarry.snippets import quote
from quarry.vectors import VectorIndex


class Retriever:
    """A searchable collection of documents."""

    def __init__(
        self,
        embedder: Embedder,
        *,
        stemmer: Stemmer | None = None,
        passage_words: int = 80,
        batch_size: int = 32,
        cache_size: int = 128,
    ) -> None:
        self._catalog = Catalog(passage_words)
        self._analyser = Analyser(stemmer)
        self._keywords = KeywordIndex(self._analyser)
        self._vectors = VectorIndex(Encoder(embedder, batch_size))
        self._keyword_feed = Follower(self._catalog, self._keywords)
        self._vector_feed = Follower(self._catalog, self._vectors)
        self._cache = QueryCache(cache_size)

    def put(self, doc_id: str, text: str, metadata: Metadata | None = None) -> None:
        """Stores a document in place of any that has its id."""
        self._catalog.put(doc_id, text, metadata or {})
        self._cache.clear()

    def delete(self, doc_id: str) -> None:
        self._catalog.delete(doc_id)
        self._cache.clear()

    def get(self, doc_id: str) -> Document:
        return self._catalog.document(doc_id)

    def passages(self, doc_id: str) -> list[Passage]:
        return self._catalog.passages(doc_id)

    def refresh(self) -> int:
        """Brings both indexes up to date, and returns how many documents that involved."""
        return len(self._keyword_feed.catch_up() | self._vector_feed.catch_up())

    def stats(self) -> Stats:
        return Stats(
            documents=len(self._catalog),
            passages=self._catalog.passage_count(),
            cache_hits=self._cache.hits,
            cache_misses=self._cache.misses,
        )

    def search(
        self,
        query: str,
        *,
        mode: str = "hybrid",
        fusion: str = "rank",
        vector_weight: float = 0.5,
        where: Filter | None = None,
        limit: int = 10,
        per_document: int | None = None,
        min_score: float | None = None,
    ) -> list[Hit]:
        """The passages that best answer the query, best first."""
        request = Request(
            query=squeeze(query),
            mode=mode,
            fusion=fusion,
            vector_weight=vector_weight,
            where=where,
            limit=limit,
            per_document=per_document,
            min_score=min_score,
        )
        if not request.query:
            return []
        hits = self._cache.get(request)
        if hits is None:
            hits = self._answer(request)
            self._cache.put(request, hits)
        return list(hits)

    def _answer(self, request: Request) -> tuple[Hit, ...]:
        terms = set(self._analyser.terms(request.query))
        ranking = self._rank(request, terms)
        return tuple(self._hit(key, score, terms) for key, score in request.trim(ranking))

    def _rank(self, request: Request, terms: Set[str]) -> Ranking:
        doc_ids = self._catalog.select(request.where)
        if request.mode == "keyword":
            return self._by_keyword(terms, doc_ids)
        if request.mode == "vector":
            return self._by_vector(request.query, doc_ids)
        weighted = [
            (self._by_keyword(terms, doc_ids), 1 - request.vector_weight),
            (self._by_vector(request.query, doc_ids), request.vector_weight),
        ]
        return fuse(request.fusion, weighted)

    def _by_keyword(self, terms: Set[str], doc_ids: Set[str]) -> Ranking:
        self._keyword_feed.catch_up()
        return self._keywords.search(terms, doc_ids)

    def _by_vector(self, query: str, doc_ids: Set[str]) -> Ranking:
        self._vector_feed.catch_up()
        return self._vectors.search(query, doc_ids)

    def _hit(self, key: PassageKey, score: float, terms: Set[str]) -> Hit:
        passage = self._catalog.passage(key)
        document = self._catalog.document(passage.doc_id)
        snippet = quote(document, passage, terms, self._analyser)
        return Hit(passage, score, snippet, document.metadata)
