import math

import pytest

from quarry import Retriever


def found(retriever, query):
    return [hit.doc_id for hit in retriever.search(query, mode="keyword")]


def test_only_passages_that_share_a_term_are_found(helpdesk):
    assert found(helpdesk, "refund policy") == ["returns"]


def test_case_and_accents_do_not_matter(retriever):
    retriever.put("composed", "Café Straße")
    retriever.put("decomposed", "Cafe\u0301s cafe\u0301")
    assert found(retriever, "CAFE") == ["composed", "decomposed"]
    assert found(retriever, "strasse") == ["composed"]


def test_stop_words_match_nothing(helpdesk):
    assert found(helpdesk, "to the") == []


def test_the_stemmer_applies_to_passages_and_queries(embedder):
    retriever = Retriever(embedder, stemmer=lambda word: word.removesuffix("s"))
    retriever.put("faq", "Parcels need a label.")
    assert found(retriever, "parcel") == found(retriever, "labels") == ["faq"]


def test_a_rare_term_outweighs_a_common_one(retriever):
    retriever.put("a", "parcel late")
    retriever.put("b", "parcel lost")
    retriever.put("c", "invoice wrong")
    assert found(retriever, "parcel invoice") == ["c", "a", "b"]


def test_a_shorter_passage_wins(helpdesk):
    assert found(helpdesk, "parcel") == ["delivery", "billing"]


def test_the_score_is_bm25(retriever):
    retriever.put("a", "parcel parcel late")
    retriever.put("b", "invoice")
    [hit] = retriever.search("parcel", mode="keyword")
    assert hit.score == pytest.approx(math.log(2) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 1.5)))


def test_keyword_search_never_calls_the_embedder(helpdesk, embedder):
    found(helpdesk, "parcel")
    assert embedder.batches == []
