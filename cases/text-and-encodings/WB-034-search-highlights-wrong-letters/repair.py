from itertools import accumulate


def find_matches(line, query):
    """Return the (start, end) of each match, from left to right."""
    haystack = line.casefold()
    needle = query.casefold()
    offsets = accumulate((len(char.casefold()) for char in line), initial=0)
    origin = {offset: index for index, offset in enumerate(offsets)}
    spans = []
    at = haystack.find(needle)
    while at != -1:
        end = at + len(needle)
        if at in origin and end in origin:
            spans.append((origin[at], origin[end]))
            at = haystack.find(needle, end)
        else:
            at = haystack.find(needle, at + 1)
    return spans


def mark(line, spans):
    """Put brackets around each span of the line."""
    parts = []
    done = 0
    for start, end in spans:
        parts.append(f"{line[done:start]}[{line[start:end]}]")
        done = end
    return "".join(parts) + line[done:]


def solve(lines, query):
    results = []
    for number, line in enumerate(lines, start=1):
        spans = find_matches(line, query)
        if spans:
            results.append([number, mark(line, spans)])
    return results
