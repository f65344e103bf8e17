def price_list(lanes, fees, origin, max_legs):
    """The lowest price to each depot that a service can reach."""
    leaving = {}
    for start, end, rate in lanes:
        leaving.setdefault(start, []).append((end, rate))
    price = {origin: 0}
    lowered = dict(price)
    for _ in range(max_legs):
        reached, lowered = lowered, {}  # a round builds only on the round before
        for start in reached:
            handling = 0 if start == origin else fees.get(start, 0)
            for end, rate in leaving.get(start, []):
                offer = reached[start] + handling + rate
                if end not in price or offer < price[end]:
                    price[end] = lowered[end] = offer
    return price


def solve(lanes, fees, origin, orders):
    services = {max_legs for _, max_legs in orders}
    prices = {max_legs: price_list(lanes, fees, origin, max_legs) for max_legs in services}
    quotes = []
    for destination, max_legs in orders:
        quotes.append(prices[max_legs].get(destination))
    return quotes
