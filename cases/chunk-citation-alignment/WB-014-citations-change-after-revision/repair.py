from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def growth(self):
        return len(self.text) - (self.end - self.start)


def apply_edits(text, edits):
    for edit in reversed(edits):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def move(offset, edits, *, is_end):
    """Give the place of an offset after a revision, whose edits are sorted."""
    shift = 0
    for edit in edits:
        if offset < edit.start:
            break
        if offset <= edit.end:
            return edit.start + shift + (0 if is_end else len(edit.text))
        shift += edit.growth
    return offset + shift


class Citation:
    """A span that stays with its words while the document changes."""

    def __init__(self, start, end):
        self.start = start
        self.end = end

    @property
    def lost(self):
        return self.start >= self.end

    def follow(self, edits):
        if not self.lost:
            self.start = move(self.start, edits, is_end=False)
            self.end = move(self.end, edits, is_end=True)

    def report(self, text):
        if self.lost:
            return None
        return [self.start, self.end, text[self.start : self.end]]


def solve(text, citations, revisions):
    tracked = [Citation(*span) for span in citations]
    for revision in revisions:
        edits = sorted(Edit(*edit) for edit in revision)
        text = apply_edits(text, edits)
        for citation in tracked:
            citation.follow(edits)
    return [citation.report(text) for citation in tracked]
