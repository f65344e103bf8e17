def parse_accept(header):
    """Return the header's ranges as (pattern, weight) pairs."""
    ranges = []
    for item in header.lower().split(","):
        pattern, _, parameter = item.partition(";")
        weight = float(parameter.partition("=")[2]) if parameter else 1.0
        ranges.append((pattern.strip(), weight))
    return ranges


def weight_of(media_type, ranges):
    """Return how much the client wants a media type."""
    family = media_type.partition("/")[0]
    patterns = ("*/*", f"{family}/*", media_type)
    return max((weight for pattern, weight in ranges if pattern in patterns), default=0)


def solve(accept, offers):
    ranges = parse_accept(accept)
    best, best_weight = None, 0
    for offer in offers:
        weight = weight_of(offer.lower(), ranges)
        if weight > best_weight:
            best, best_weight = offer, weight
    return best
