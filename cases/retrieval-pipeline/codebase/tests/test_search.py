import pytest


def ids(hits):
    return [hit.doc_id for hit in hits]


def test_hybrid_search_finds_what_either_ranking_does(helpdesk):
    assert ids(helpdesk.search("refund", limit=2)) == ["returns", "billing"]


def test_rank_fusion_adds_reciprocal_ranks(helpdesk):
    hits = helpdesk.search("money", limit=2)
    assert ids(hits) == ["billing", "returns"]
    assert [hit.score for hit in hits] == pytest.approx([0.5 / 61 + 0.5 / 62, 0.5 / 61])


def test_the_weight_shifts_the_balance(helpdesk):
    assert ids(helpdesk.search("money", vector_weight=1, limit=2)) == ["returns", "billing"]


def test_blend_scales_a_ranking_from_one_to_zero(helpdesk):
    hits = helpdesk.search("parcel", fusion="blend", vector_weight=0)
    assert (hits[0].doc_id, [hit.score for hit in hits]) == ("delivery", [1, 0, 0, 0])


def test_blend_gives_full_shares_to_equal_scores(retriever):
    retriever.put("a", "A refund.")
    retriever.put("b", "The refund.")
    assert [hit.score for hit in retriever.search("refund", fusion="blend")] == [1, 1]


def test_blend_adds_the_weighted_shares(helpdesk):
    hits = helpdesk.search("refund", fusion="blend", vector_weight=0.75, limit=2)
    assert ids(hits) == ["returns", "billing"]
    assert [hit.score for hit in hits] == pytest.approx([1, 0.75 * 2 / 5**0.5])


def test_min_score_drops_weak_hits(helpdesk):
    best, _ = helpdesk.search("parcel", mode="keyword")
    assert helpdesk.search("parcel", mode="keyword", min_score=best.score) == [best]


def test_per_document_leaves_room_for_others(retriever):
    retriever.put("a", "Refund one.\n\nRefund two.\n\nRefund three.")
    retriever.put("b", "Refund four.")
    hits = retriever.search("refund", per_document=2, limit=3)
    assert [(hit.doc_id, hit.passage.number) for hit in hits] == [("a", 0), ("a", 1), ("b", 0)]


def test_a_blank_query_finds_nothing(helpdesk):
    assert helpdesk.search(" \n") == []


def test_arguments_out_of_range_are_refused(helpdesk):
    wrong = {"mode": "fuzzy", "fusion": "max", "vector_weight": 2, "limit": 0, "per_document": 0}
    for name, value in wrong.items():
        with pytest.raises(ValueError, match=name):
            helpdesk.search("refund", **{name: value})
