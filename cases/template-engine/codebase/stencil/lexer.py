"""Cuts the text of a template into tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stencil.errors import Location, TemplateSyntaxError

_OPENER = re.compile(r"(\{[{%#])(-?)")
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}"}
_SPACE = re.compile(r"\s*")
_INSIDE = re.compile(
    r"""
    (?P<close>-?(?:\}\}|%\}))
    | (?P<number>[0-9]+(?:\.[0-9]+)?)
    | (?P<name>[A-Za-z_][A-Za-z0-9_]*)
    | (?P<string>"[^"]*"|'[^']*')
    | (?P<symbol>[=!<>]=|[-+*/%~|.,=<>()\[\]])
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str  # text, open, close, number, name, string, symbol or end
    text: str
    where: Location


class Lexer:
    def __init__(self, name: str, source: str) -> None:
        self._name = name
        self._source = source
        self._position = 0
        self._line = 1

    def tokens(self) -> Iterator[Token]:
        while opener := _OPENER.search(self._source, self._position):
            yield from self._text(opener.start(), trim=bool(opener[2]))
            start = Token("open", opener[1], self._here())
            self._advance(opener.end())
            if start.text == "{#":
                self._comment(start)
            else:
                yield start
                yield from self._tag(start)
        yield from self._text(len(self._source), trim=False)
        yield Token("end", "", self._here())

    def _text(self, end: int, trim: bool) -> Iterator[Token]:
        where = self._here()
        text = self._advance(end)
        if text := text.rstrip() if trim else text:
            yield Token("text", text, where)

    def _comment(self, start: Token) -> None:
        end = self._source.find("#}", self._position)
        if end < 0:
            raise TemplateSyntaxError("'{#' is never closed", start.where)
        if self._advance(end + 2).endswith("-#}"):
            self._skip_space()

    def _tag(self, start: Token) -> Iterator[Token]:
        while True:
            self._skip_space()
            if self._position == len(self._source):
                raise TemplateSyntaxError(f"{start.text!r} is never closed", start.where)
            match = _INSIDE.match(self._source, self._position)
            if match is None:
                character = self._source[self._position]
                raise TemplateSyntaxError(f"unexpected {character!r}", self._here())
            where = self._here()
            text = self._advance(match.end())
            if match.lastgroup == "close":
                break
            yield Token(str(match.lastgroup), text, where)
        closer = _CLOSERS[start.text]
        if not text.endswith(closer):
            raise TemplateSyntaxError(f"expected {closer!r}, found {text!r}", where)
        yield Token("close", closer, where)
        if text.startswith("-"):
            self._skip_space()

    def _skip_space(self) -> None:
        if space := _SPACE.match(self._source, self._position):
            self._advance(space.end())

    def _advance(self, end: int) -> str:
        passed = self._source[self._position : end]
        self._position = end
        self._line += passed.count("\n")
        return passed

    def _here(self) -> Location:
        return Location(self._name, self._line)


class TokenStream:
    """Tokens with one of lookahead, for the parsers."""

    def __init__(self, name: str, source: str) -> None:
        self._tokens = Lexer(name, source).tokens()
        self.current = next(self._tokens)

    def take(self) -> Token:
        token = self.current
        self.current = next(self._tokens, token)
        return token

    def accept(self, *texts: str) -> str | None:
        if self.current.kind != "text" and self.current.text in texts:
            return self.take().text
        return None

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.error(repr(text))

    def name(self) -> str:
        if self.current.kind != "name":
            raise self.error("a name")
        return self.take().text

    def error(self, wanted: str) -> TemplateSyntaxError:
        found = self.current
        return TemplateSyntaxError(f"expected {wanted}, found {found.text!r}", found.where)
