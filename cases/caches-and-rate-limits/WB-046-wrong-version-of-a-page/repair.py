from collections import namedtuple

StoredResponse = namedtuple("StoredResponse", ["stored_at", "body"])


def selected_by(headers, vary):
    """A request's value for each varying header, with None for one that it lacks."""
    return tuple(headers.get(name) for name in vary)


def find(responses, headers):
    """Return the newest response that suits a request, or None."""
    found = [variants.get(selected_by(headers, vary)) for vary, variants in responses.items()]
    return max(filter(None, found), default=None)


def solve(exchanges):
    cache = {}
    served = []
    for now, (url, headers, vary, body) in enumerate(exchanges):
        responses = cache.setdefault(url, {})
        response = find(responses, headers)
        if response is None:
            response = StoredResponse(now, body)
            if "*" not in vary:
                variants = responses.setdefault(tuple(vary), {})
                variants[selected_by(headers, vary)] = response
        served.append(response.body)
    return served
