"""Laying hits out as the numbered sources of a prompt."""

from collections.abc import Iterable
from dataclasses import dataclass

from quarry.analysis import squeeze
from quarry.model import Hit


@dataclass(frozen=True)
class Context:
    """The line marked [n] in `text` quotes `sources[n - 1]`."""

    text: str
    sources: tuple[Hit, ...]


def build_context(hits: Iterable[Hit], max_words: int) -> Context:
    """Takes whole passages, in order, skipping repeats and those that do not fit."""
    if max_words < 0:
        raise ValueError("max_words cannot be negative")
    taken: dict[str, Hit] = {}
    room = max_words
    for hit in hits:
        text = squeeze(hit.passage.text)
        words = len(text.split())
        if text not in taken and words <= room:
            taken[text] = hit
            room -= words
    lines = [f"[{number}] {text}" for number, text in enumerate(taken, start=1)]
    return Context("\n".join(lines), tuple(taken.values()))
