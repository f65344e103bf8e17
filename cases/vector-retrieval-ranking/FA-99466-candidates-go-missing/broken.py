def rank(hit):
    doc_id, score = hit
    return -score, doc_id


def solve(left, right):
    candidates = sorted(right, key=rank)
    return [doc_id for doc_id, _score in candidates]
