def solve(capacity, interval, times):
    """Decide each request with a token bucket that is refilled on demand."""
    tokens = capacity
    refilled_at = 0
    decisions = []
    for now in times:
        earned = (now - refilled_at) // interval
        tokens = min(capacity, tokens + earned)
        refilled_at = now
        allowed = tokens > 0
        if allowed:
            tokens -= 1
        decisions.append(allowed)
    return decisions
