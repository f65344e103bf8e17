import re


def split(text, size, overlap):
    """Cut text into windows of size words, each sharing overlap words with the last."""
    words = list(re.finditer(r"\S+", text))
    chunks = []
    for first in range(0, len(words), size - overlap):
        window = words[first : first + size]
        chunks.append((window[0].start(), window[-1].end()))
        if first + size >= len(words):
            break
    return chunks


def to_document(spans, number, start, end):
    if number >= len(spans):
        return None
    offset, limit = spans[number]
    return [offset + start, offset + end] if offset + end <= limit else None


def solve(text, size, overlap, citations):
    spans = split(text, size, overlap)
    return [to_document(spans, *citation) for citation in citations]
