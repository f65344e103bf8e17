def price_list(lanes, fees, origin, max_legs):
    """The lowest price to each depot that a service can reach."""
    price = {origin: 0}
    legs = {origin: 0}
    for _ in range(max_legs):
        for start, end, rate in lanes:
            if start not in price or legs[start] >= max_legs:
                continue
            handling = 0 if start == origin else fees.get(start, 0)
            offer = price[start] + handling + rate
            if end not in price or offer < price[end]:
                price[end] = offer
                legs[end] = legs[start] + 1
    return price


def solve(lanes, fees, origin, orders):
    services = {max_legs for _, max_legs in orders}
    prices = {max_legs: price_list(lanes, fees, origin, max_legs) for max_legs in services}
    quotes = []
    for destination, max_legs in orders:
        quotes.append(prices[max_legs].get(destination))
    return quotes
