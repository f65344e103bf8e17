def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def solve(documents, query, weight, k):
    """Pick up to k documents, trading relevance against variety."""
    remaining = dict(documents)
    relevance = {doc_id: dot(vector, query) for doc_id, vector in documents}
    redundancy = dict.fromkeys(remaining, 0)

    def margin(doc_id):
        return weight * relevance[doc_id] - (10 - weight) * redundancy[doc_id]

    picked = []
    while remaining and len(picked) < k:
        best = max(sorted(remaining), key=margin)
        chosen = remaining.pop(best)
        for doc_id, vector in remaining.items():
            similarity = dot(vector, chosen)
            redundancy[doc_id] = similarity
        picked.append(best)
    return picked
