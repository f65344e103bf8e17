import random

import pytest

from quarry import Retriever

WORDS = ["refund", "parcel", "login", "invoice", "voucher"]


def embed(texts):
    return [[text.count(word) for word in WORDS] for text in texts]


def holding(documents):
    retriever = Retriever(embed)
    for doc_id, text in documents.items():
        retriever.put(doc_id, text)
    retriever.refresh()
    return retriever


def results(retriever, query, **options):
    hits = retriever.search(query, **options)
    return [(hit.doc_id, hit.passage.text, round(hit.score, 9)) for hit in hits]


@pytest.mark.parametrize("mode", ["keyword", "vector", "hybrid"])
def test_an_edited_collection_scores_like_a_new_one(mode):
    final = {"policy": "invoice", "faq": "refund login", "help": "parcel refund voucher"}
    retriever = holding(final | {"policy": "invoice\n\nrefund\n\nrefund refund"})
    retriever.put("policy", final["policy"])
    expected = results(holding(final), "refund", mode=mode, limit=2)
    assert results(retriever, "refund", mode=mode, limit=2) == expected


def test_a_document_that_was_emptied_is_not_found():
    retriever = holding({"policy": "refund", "faq": "refund login"})
    retriever.put("policy", "")
    assert results(retriever, "refund") == [("faq", "refund login", round(1 / 61, 9))]


def test_deleting_and_putting_again_keeps_only_the_new_text():
    retriever = holding({"policy": "invoice\n\nrefund", "faq": "refund login"})
    retriever.delete("policy")
    retriever.put("policy", "parcel")
    expected = results(holding({"policy": "parcel", "faq": "refund login"}), "refund")
    assert results(retriever, "refund") == expected


def test_an_edit_embeds_no_other_document():
    embedded = []

    def counting(texts):
        embedded.extend(texts)
        return embed(texts)

    retriever = Retriever(counting)
    retriever.put("policy", "invoice\n\nrefund")
    retriever.put("faq", "login")
    retriever.refresh()
    embedded.clear()
    retriever.put("policy", "parcel")
    retriever.refresh()
    assert embedded == ["parcel"]


def test_results_depend_only_on_the_stored_documents():
    rng = random.Random(117)
    retriever, documents = Retriever(embed), {}
    for _ in range(40):
        for _ in range(rng.randint(1, 3)):
            doc_id = rng.choice("abc")
            if doc_id in documents and rng.random() < 0.3:
                retriever.delete(doc_id)
                del documents[doc_id]
                continue
            paragraphs = [
                " ".join(rng.choice(WORDS) for _ in range(rng.randint(1, 3)))
                for _ in range(rng.randint(0, 4))
            ]
            documents[doc_id] = "\n\n".join(paragraphs)
            retriever.put(doc_id, documents[doc_id])
        query, mode = rng.choice(WORDS), rng.choice(["keyword", "vector", "hybrid"])
        expected = results(holding(documents), query, mode=mode, limit=4)
        assert results(retriever, query, mode=mode, limit=4) == expected, (documents, query, mode)
