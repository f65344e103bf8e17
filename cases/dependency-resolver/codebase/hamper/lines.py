"""The line format that listings and lock files share: a keyword, then the rest."""

from dataclasses import dataclass

from hamper.errors import ParseError


@dataclass(frozen=True)
class Line:
    number: int
    keyword: str
    rest: str

    def error(self, problem: str) -> ParseError:
        return ParseError(f"line {self.number}: {problem}")


def read_lines(text: str) -> list[Line]:
    """The lines that say something, without their indentation and comments."""
    lines = []
    for number, raw in enumerate(text.splitlines(), start=1):
        words = raw.partition("#")[0].split()
        if words:
            lines.append(Line(number, words[0], " ".join(words[1:])))
    return lines
