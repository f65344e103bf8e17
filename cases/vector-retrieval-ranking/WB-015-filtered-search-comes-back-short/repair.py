def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def nearest(documents, query, k):
    """Give the k documents most like the query, best first."""
    ranked = sorted(documents, key=lambda doc: (-dot(doc[2], query), doc[0]))
    return ranked[:k]


def solve(documents, query, language, k):
    eligible = [doc for doc in documents if doc[1] == language]
    return [doc_id for doc_id, _, _ in nearest(eligible, query, k)]
