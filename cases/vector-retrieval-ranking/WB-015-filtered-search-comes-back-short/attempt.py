def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def nearest(documents, query, k):
    """Give the k documents most like the query, best first."""
    ranked = sorted(documents, key=lambda doc: (-dot(doc[2], query), doc[0]))
    return ranked[:k]


def solve(documents, query, language, k):
    hits = nearest(documents, query, 3 * k)
    return [doc_id for doc_id, written_in, _ in hits if written_in == language][:k]
