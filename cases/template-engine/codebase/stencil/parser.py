"""Parses the tags of a template."""

from stencil import nodes
from stencil.errors import Location, TemplateSyntaxError
from stencil.expressions import parse_expression
from stencil.lexer import Token, TokenStream


def parse(name: str, source: str) -> nodes.Template:
    parser = Parser(TokenStream(name, source))
    body, _ = parser.body(Location(name, 1))
    extends = None
    if body and isinstance(body[0], nodes.Extends):
        extends, body = body[0], body[1:]
    return nodes.Template(name, body, parser.blocks, extends)


class Parser:
    def __init__(self, tokens: TokenStream) -> None:
        self.tokens = tokens
        self.blocks: dict[str, nodes.Block] = {}
        self._first = tokens.current

    def body(self, opened: Location, *enders: str) -> tuple[nodes.Body, Token]:
        """Statements up to one of the tags `enders`, and the token that names that tag."""
        statements: list[nodes.Statement] = []
        while (token := self.tokens.take()).kind != "end":
            if token.kind == "text":
                statements.append(nodes.Text(token.where, token.text))
            elif token.text == "{{":
                statements.append(nodes.Output(token.where, parse_expression(self.tokens)))
                self.tokens.expect("}}")
            elif self.tokens.current.text in enders:
                return tuple(statements), self.tokens.take()
            else:
                statements.append(self._tag(token))
        if enders:
            raise TemplateSyntaxError(f"missing {enders[-1]!r}", opened)
        return tuple(statements), token

    def _tag(self, start: Token) -> nodes.Statement:
        where = start.where
        match tag := self.tokens.name():
            case "if":
                return self._if(where)
            case "for":
                return self._for(where)
            case "macro":
                return self._macro(where)
            case "block":
                return self._block(where)
            case "set":
                name = self.tokens.name()
                self.tokens.expect("=")
                return nodes.Set(where, name, self._last_expression())
            case "include":
                return nodes.Include(where, self._last_expression())
            case "import":
                template = parse_expression(self.tokens)
                self.tokens.expect("as")
                alias = self.tokens.name()
                self.tokens.expect("%}")
                return nodes.Import(where, template, alias)
            case "extends":
                if start is not self._first:
                    raise TemplateSyntaxError("'extends' must come first", where)
                return nodes.Extends(where, self._last_expression())
        raise TemplateSyntaxError(f"unexpected tag {tag!r}", where)

    def _if(self, where: Location) -> nodes.If:
        test = self._last_expression()
        body, ender = self.body(where, "elif", "else", "endif")
        if ender.text == "elif":
            return nodes.If(where, test, body, (self._if(ender.where),))
        return nodes.If(where, test, body, self._otherwise(where, ender, "endif"))

    def _for(self, where: Location) -> nodes.For:
        name = self.tokens.name()
        self.tokens.expect("in")
        items = self._last_expression()
        body, ender = self.body(where, "else", "endfor")
        return nodes.For(where, name, items, body, self._otherwise(where, ender, "endfor"))

    def _macro(self, where: Location) -> nodes.Macro:
        name = self.tokens.name()
        self.tokens.expect("(")
        parameters: list[str] = []
        while not self.tokens.accept(")"):
            if parameters:
                self.tokens.expect(",")
            parameters.append(self.tokens.name())
        return nodes.Macro(where, name, tuple(parameters), self._section(where, "endmacro"))

    def _block(self, where: Location) -> nodes.Block:
        name = self.tokens.name()
        block = nodes.Block(where, name, self._section(where, "endblock"))
        if name in self.blocks:
            raise TemplateSyntaxError(f"block {name!r} is defined twice", where)
        self.blocks[name] = block
        return block

    def _otherwise(self, where: Location, ender: Token, last: str) -> nodes.Body:
        if ender.text == "else":
            return self._section(where, last)
        self.tokens.expect("%}")
        return ()

    def _section(self, where: Location, ender: str) -> nodes.Body:
        self.tokens.expect("%}")
        body, _ = self.body(where, ender)
        self.tokens.expect("%}")
        return body

    def _last_expression(self) -> nodes.Expression:
        value = parse_expression(self.tokens)
        self.tokens.expect("%}")
        return value
