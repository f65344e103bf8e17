def stock(codes, revoked):
    """Yield each code that may be sent, in upper case."""
    blocked = {code.upper() for code in revoked}
    for code in map(str.upper, codes):
        if code not in blocked:
            blocked.add(code)
            yield code


def allocate(supply, customers):
    """Give each customer in one campaign a code, while there are any."""
    audience = dict.fromkeys(customers)
    sent = {customer: code for code, customer in zip(supply, audience, strict=False)}
    return {customer: sent.get(customer) for customer in audience}


def solve(codes, revoked, campaigns):
    supply = stock(codes, revoked)
    mailings = []
    for customers in campaigns:
        mailings.append(allocate(supply, customers))
    return mailings
