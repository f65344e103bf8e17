import heapq


def sketch(hashes, k):
    """Return the bottom-k sketch of some hashes, as a set."""
    return set(heapq.nsmallest(k, set(hashes)))


def solve(k, left, right):
    first = sketch(left, k)
    second = sketch(right, k)
    sample = first | second
    shared = sum(value in first and value in second for value in sample)
    return [shared, len(sample)]
