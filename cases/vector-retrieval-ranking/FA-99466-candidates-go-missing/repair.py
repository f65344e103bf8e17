def rank(hit):
    doc_id, score = hit
    return -score, doc_id


def solve(left, right):
    best = {}
    for doc_id, score in left + right:
        best[doc_id] = max(score, best.get(doc_id, score))
    candidates = sorted(best.items(), key=rank)
    return [doc_id for doc_id, _score in candidates]
