import re

CLEANING = [
    (re.compile(r"\[\d+\]"), ""),
    (re.compile(r"-\n"), ""),
    (re.compile(r"[ \n]+"), " "),
]


class View:
    """A text, with the offset that each of its characters came from."""

    def __init__(self, text, origin):
        self.text = text
        self.origin = origin

    def replace(self, pattern, replacement):
        pieces, origin = [], []
        done = 0
        for match in pattern.finditer(self.text):
            pieces += [self.text[done : match.start()], replacement]
            origin += range(done, match.start())
            origin += [match.start()] * len(replacement)
            done = match.end()
        pieces.append(self.text[done:])
        origin += range(done, len(self.text))
        return View("".join(pieces), [self.origin[index] for index in origin])

    def source_span(self, start, end):
        return [self.origin[start], self.origin[end - 1] + 1]


def clean(text):
    view = View(text.lower(), range(len(text)))
    for pattern, replacement in CLEANING:
        view = view.replace(pattern, replacement)
    return view


class QuoteFinder:
    """Finds quotes one after another in a source."""

    def __init__(self, source):
        self.view = clean(source)
        self.cursor = 0

    def find(self, quote):
        needle = clean(quote).text.strip()
        start = self.view.text.find(needle, self.cursor)
        if not needle or start == -1:
            return None
        end = start + len(needle)
        self.cursor = end
        return self.view.source_span(start, end)


def solve(source, quotes):
    finder = QuoteFinder(source)
    return [finder.find(quote) for quote in quotes]
