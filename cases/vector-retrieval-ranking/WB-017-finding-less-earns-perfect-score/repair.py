def gain(ranked_grades, weights):
    """Add up the discounted gain of the ranks that have a weight."""
    pairs = zip(ranked_grades, weights, strict=False)
    return sum(weight * (2**grade - 1) for grade, weight in pairs)


def graded(results, grades):
    """Give the grade at each rank, counting a document only once."""
    return [grades.get(doc_id, 0) for doc_id in dict.fromkeys(results)]


def score(results, grades, weights):
    found = graded(results, grades)
    ideal = sorted(grades.values(), reverse=True)
    best = gain(ideal, weights)
    if best == 0:
        return None
    return 100 * gain(found, weights) // best


def solve(weights, queries):
    return [score(results, grades, weights) for results, grades in queries]
