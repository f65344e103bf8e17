"""Turns text from a user or a case into text that is safe and pleasant to show."""

import io
import re
import textwrap
import unicodedata

# Controls, lone surrogates, line separators, and the marks that reverse the reading direction.
_HIDDEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_SOFT_BREAK = re.compile(r"(?<=\S) *\n(?=\S)(?!- )")
_BULLET = re.compile(r"^- .*(?:\n  \S.*)+", re.MULTILINE)


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8 as editors save it: with or without a byte-order mark, and with any line ending."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors).read()


def visible(text: str) -> str:
    """Spell out the characters that a terminal would obey. Newlines and tabs stay."""
    return _HIDDEN.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """Like `visible`, for a place that has a single line."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


def unwrap(text: str) -> str:
    """Join the lines of each paragraph and bullet. Indented examples keep their lines."""
    text = _BULLET.sub(lambda match: match[0].replace("\n  ", " "), text)
    return _SOFT_BREAK.sub(" ", text).strip("\n")


def wrap(text: str, width: int) -> list[str]:
    """Break each line to `width`, keeping its indentation."""
    lines: list[str] = []
    for line in text.split("\n"):
        hang = " " * (2 if line.startswith("- ") else min(len(line) - len(line.lstrip()), 16))
        lines += textwrap.wrap(line, width, subsequent_indent=hang, break_on_hyphens=False) or [""]
    return lines


def count(number: int, noun: str) -> str:
    """`1 case`, `1,200 cases`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def caseless(text: str) -> str:
    """Text as a search compares it: in one letter case, and with one spelling of each accent."""
    return unicodedata.normalize("NFC", text.casefold())


def slug(text: str, otherwise: str = "case") -> str:
    """Text as a part of a file's name."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:48].rstrip("-") or otherwise


def without_header(text: str) -> tuple[int, str]:
    """How many comment lines the text begins with, and the rest."""
    lines = text.split("\n")
    skip = next((i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    return skip, "\n".join(lines[skip:])
