from quarry import build_context


def snippet(retriever, text, query):
    retriever.put("faq", text)
    return retriever.search(query)[0].snippet


def test_the_sentence_with_most_distinct_terms_is_quoted(retriever):
    text = "Refund, refund, refund. A late refund is rare."
    assert snippet(retriever, text, "late refund").text == "A late refund is rare."


def test_without_a_matching_term_the_first_sentence_is_quoted(retriever):
    quoted = snippet(retriever, "Keep the receipt. We repay you.", "refund")
    assert (quoted.text, quoted.highlights) == ("Keep the receipt.", ())


def test_offsets_count_from_the_start_of_the_document(retriever):
    text = "Welcome.\n\nCome in. The Café gives a REFUND."
    quoted = snippet(retriever, text, "cafe refund")
    assert text[quoted.start : quoted.end] == "The Café gives a REFUND."
    assert [text[start:end] for start, end in quoted.highlights] == ["Café", "REFUND"]


def test_the_citation_names_the_line(retriever):
    assert snippet(retriever, "Welcome.\n\nA refund.", "refund").citation == "faq#L3"


def test_a_wrapped_sentence_is_cited_as_a_range(retriever):
    assert snippet(retriever, "Hello.\nA refund\nis due.", "refund").citation == "faq#L2-L3"


def test_context_numbers_its_sources(helpdesk):
    context = build_context(helpdesk.search("refund", limit=2), max_words=50)
    assert context.text == "[1] A refund takes a week.\n[2] We repay the money for a parcel."
    assert [hit.doc_id for hit in context.sources] == ["returns", "billing"]


def test_context_skips_a_passage_that_does_not_fit(helpdesk):
    context = build_context(helpdesk.search("refund"), max_words=10)
    assert [hit.doc_id for hit in context.sources] == ["returns", "account"]


def test_context_skips_a_repeated_passage(retriever):
    retriever.put("a", "A refund\nis due.")
    retriever.put("b", "A refund is due.")
    assert build_context(retriever.search("refund"), max_words=50).text == "[1] A refund is due."
