import pytest

from quarry import EmbeddingError, Retriever


def ids(hits):
    return [hit.doc_id for hit in hits]


def test_writes_wait_to_be_indexed(helpdesk, embedder):
    assert embedder.batches == []
    assert helpdesk.refresh() == 4
    assert helpdesk.refresh() == 0


def test_a_new_document_is_found(helpdesk):
    assert helpdesk.search("voucher", mode="keyword") == []
    helpdesk.put("gifts", "A voucher lasts a year.")
    assert ids(helpdesk.search("voucher", mode="keyword")) == ["gifts"]


def test_a_deleted_document_is_not_found(helpdesk):
    helpdesk.search("refund")
    helpdesk.delete("returns")
    assert ids(helpdesk.search("refund")) == ["billing", "account", "delivery"]


def test_an_edit_replaces_terms_and_vectors(helpdesk):
    helpdesk.refresh()
    helpdesk.put("account", "Ask for your money.")
    assert helpdesk.search("password", mode="keyword") == []
    assert ids(helpdesk.search("repay", mode="vector", limit=2)) == ["account", "returns"]


def test_search_follows_a_revised_policy(retriever):
    retriever.put("policy", "Keep the receipt.\n\nA refund takes a week.")
    retriever.put("faq", "Ask the shop about a refund.")
    retriever.refresh()
    retriever.put("policy", "All sales are final.")
    assert ids(retriever.search("refund", mode="keyword")) == ["faq"]


def test_only_the_last_of_several_puts_is_embedded(retriever, embedder):
    retriever.put("faq", "Draft.")
    retriever.put("faq", "Final.")
    retriever.refresh()
    assert embedder.texts == ["Final."]


def test_only_new_documents_are_embedded(helpdesk, embedder):
    helpdesk.refresh()
    embedder.batches.clear()
    helpdesk.put("gifts", "A voucher lasts a year.")
    helpdesk.refresh()
    assert embedder.texts == ["A voucher lasts a year."]


def test_a_trickle_of_documents_is_embedded_once(retriever, embedder):
    notes = [f"Note {number}." for number in range(5)]
    for note in notes:
        retriever.put(note, note)
        retriever.refresh()
    assert embedder.texts == notes


def test_no_write_is_lost_while_the_embedder_is_down(embedder):
    outages = [TimeoutError("no answer")]

    def flaky(texts):
        if outages:
            raise outages.pop()
        return embedder(texts)

    retriever = Retriever(flaky)
    retriever.put("returns", "A refund takes a week.")
    with pytest.raises(EmbeddingError, match="no answer"):
        retriever.search("money")
    assert ids(retriever.search("money")) == ["returns"]
