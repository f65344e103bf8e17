import pytest

from quarry import EmbeddingError, Retriever


def found(retriever, query, **options):
    return [hit.doc_id for hit in retriever.search(query, mode="vector", **options)]


def test_the_nearest_passages_come_first(helpdesk):
    assert found(helpdesk, "money back") == ["returns", "billing", "account", "delivery"]


def test_the_score_is_the_cosine(helpdesk):
    hits = helpdesk.search("money back", mode="vector")
    assert [hit.score for hit in hits] == pytest.approx([1, 2 / 5**0.5, 0, 0])


def test_a_long_vector_has_no_advantage(retriever):
    retriever.put("long", "refund refund refund parcel")
    retriever.put("short", "refund")
    assert found(retriever, "money") == ["short", "long"]


def test_a_zero_vector_favours_nothing(helpdesk):
    assert found(helpdesk, "weather") == ["account", "billing", "delivery", "returns"]


def test_the_embedder_gets_single_spaces(retriever, embedder):
    retriever.put("faq", "A  refund\ntakes a week.")
    found(retriever, " money\tback ")
    assert embedder.texts == ["A refund takes a week.", "money back"]


def test_passages_of_several_documents_share_batches(embedder):
    retriever = Retriever(embedder, batch_size=2)
    for number in range(5):
        retriever.put(f"doc-{number}", f"Parcel {number}.")
    retriever.refresh()
    assert [len(batch) for batch in embedder.batches] == [2, 2, 1]


@pytest.mark.parametrize("answer", [[[1.0]], [[1.0], [1.0, 2.0]], [[1.0], [float("nan")]]])
def test_a_malformed_answer_is_an_error(answer):
    retriever = Retriever(lambda texts: answer)
    retriever.put("faq", "One.\n\nTwo.")
    with pytest.raises(EmbeddingError):
        retriever.refresh()
