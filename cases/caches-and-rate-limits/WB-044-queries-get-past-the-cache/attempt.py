def solve(stock, ttl, lookups):
    """Answer each lookup through a read-through cache, noting the database queries."""
    cache = {}
    expires = {}
    answers = []
    queried = []
    for now, name in lookups:
        if cache.get(name) is None or now >= expires[name]:
            cache[name] = stock.get(name)
            expires[name] = now + ttl
            queried.append(now)
        answers.append(cache[name])
    return [answers, queried]
