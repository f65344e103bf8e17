import math


def estimate_items(bits, m, k):
    if len(bits) >= m:
        return None
    return -(m / k) * math.log(1 - len(bits) / m)


def solve(filters):
    m, k = filters["m"], filters["k"]
    first, second = set(filters["a"]), set(filters["b"])
    union = filters["a"] + filters["b"]
    estimates = [estimate_items(bits, m, k) for bits in (first, second, union)]
    if None in estimates:
        shared = None
    else:
        in_first, in_second, in_union = estimates
        shared = max(0.0, in_first + in_second - in_union)
    return [None if value is None else round(value, 3) for value in (*estimates, shared)]
