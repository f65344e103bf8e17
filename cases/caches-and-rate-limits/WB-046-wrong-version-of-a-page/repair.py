class StoredResponse:
    """A body, with the request headers that selected it."""

    def __init__(self, headers, vary, body):
        self.selected_by = {name: headers.get(name) for name in vary}
        self.body = body

    def suits(self, headers):
        return all(headers.get(name) == value for name, value in self.selected_by.items())


def find(responses, headers):
    """Return the newest response that suits a request, or None."""
    for response in reversed(responses):
        if response.suits(headers):
            return response
    return None


def solve(exchanges):
    cache = {}
    served = []
    for url, headers, vary, body in exchanges:
        responses = cache.setdefault(url, [])
        response = find(responses, headers)
        if response is None:
            response = StoredResponse(headers, vary, body)
            if "*" not in vary:
                responses.append(response)
        served.append(response.body)
    return served
