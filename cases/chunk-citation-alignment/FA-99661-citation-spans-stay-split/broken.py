def solve(spans):
    unique = {(start, end) for start, end in spans}
    return sorted(unique)
