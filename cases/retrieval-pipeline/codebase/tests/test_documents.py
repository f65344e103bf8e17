import pytest

from quarry import Retriever, UnknownDocumentError


def texts(retriever, doc_id):
    return [passage.text for passage in retriever.passages(doc_id)]


def test_a_document_is_stored_as_given(retriever):
    retriever.put("faq", " Two  spaces.\r\n", {"year": 2024})
    document = retriever.get("faq")
    assert (document.text, dict(document.metadata)) == (" Two  spaces.\r\n", {"year": 2024})


def test_metadata_is_copied(retriever):
    metadata = {"team": "sales"}
    retriever.put("faq", "Text.", metadata)
    metadata["team"] = "it"
    assert retriever.get("faq").metadata["team"] == "sales"


def test_a_refused_put_changes_nothing(retriever):
    retriever.put("faq", "Old.")
    with pytest.raises(ValueError, match="tags"):
        retriever.put("faq", "New.", {"tags": ["a"]})
    assert texts(retriever, "faq") == ["Old."]


def test_an_unknown_id_is_an_error(retriever):
    for method in (retriever.get, retriever.delete, retriever.passages):
        with pytest.raises(UnknownDocumentError):
            method("missing")


def test_stats_count_documents_and_passages(helpdesk):
    helpdesk.put("faq", "One.\n\nTwo.")
    helpdesk.delete("account")
    assert (helpdesk.stats().documents, helpdesk.stats().passages) == (4, 5)


def test_a_blank_line_ends_a_passage(retriever):
    retriever.put("faq", "One\nline.\r\n \r\nTwo.")
    assert texts(retriever, "faq") == ["One\nline.", "Two."]


def test_whole_sentences_are_packed_while_they_fit(embedder):
    retriever = Retriever(embedder, passage_words=5)
    retriever.put("faq", "One two. Three four! Five six? Seven.")
    assert texts(retriever, "faq") == ["One two. Three four!", "Five six? Seven."]


def test_a_long_sentence_is_cut(embedder):
    retriever = Retriever(embedder, passage_words=3)
    retriever.put("faq", "one two three four five six seven. End.")
    assert texts(retriever, "faq") == ["one two three", "four five six", "seven. End."]


def test_offsets_slice_the_document(retriever):
    retriever.put("faq", "  One.\n\n\tTwo.\n")
    assert [(p.number, p.start, p.end) for p in retriever.passages("faq")] == [
        (0, 2, 6),
        (1, 9, 13),
    ]


def test_a_blank_document_has_no_passages(retriever):
    retriever.put("faq", " \n\n ")
    assert retriever.passages("faq") == []
    assert retriever.search("refund") == []
