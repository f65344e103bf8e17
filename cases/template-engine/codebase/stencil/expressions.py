"""Parses expressions. The functions go from the loosest binding to the tightest."""

from collections.abc import Callable

from stencil.lexer import TokenStream
from stencil.nodes import Call, Expression, Filter, List, Literal, Name, Operation

_CONSTANTS = {"true": True, "false": False, "none": None}


def parse_expression(tokens: TokenStream) -> Expression:
    return _chain(tokens, _conjunction, "or")


def _conjunction(tokens: TokenStream) -> Expression:
    return _chain(tokens, _negation, "and")


def _negation(tokens: TokenStream) -> Expression:
    if tokens.accept("not"):
        return Operation("not", (_negation(tokens),))
    return _comparison(tokens)


def _comparison(tokens: TokenStream) -> Expression:
    left = _concatenation(tokens)
    if operator := tokens.accept("==", "!=", "<", "<=", ">", ">=", "in"):
        return Operation(operator, (left, _concatenation(tokens)))
    return left


def _concatenation(tokens: TokenStream) -> Expression:
    return _chain(tokens, _sum, "~")


def _sum(tokens: TokenStream) -> Expression:
    return _chain(tokens, _product, "+", "-")


def _product(tokens: TokenStream) -> Expression:
    return _chain(tokens, _filtered, "*", "/", "%")


def _filtered(tokens: TokenStream) -> Expression:
    value = _signed(tokens)
    while tokens.accept("|"):
        name = tokens.name()
        arguments = _items(tokens, ")") if tokens.accept("(") else ()
        value = Filter(name, (value, *arguments))
    return value


def _signed(tokens: TokenStream) -> Expression:
    if tokens.accept("-"):
        return Operation("negate", (_signed(tokens),))
    return _postfix(tokens)


def _postfix(tokens: TokenStream) -> Expression:
    value = _primary(tokens)
    while symbol := tokens.accept(".", "[", "("):
        if symbol == ".":
            value = Operation(".", (value, Literal(tokens.name())))
        elif symbol == "[":
            value = Operation("[]", (value, parse_expression(tokens)))
            tokens.expect("]")
        else:
            value = Call(value, _items(tokens, ")"))
    return value


def _primary(tokens: TokenStream) -> Expression:
    if tokens.accept("("):
        value = parse_expression(tokens)
        tokens.expect(")")
        return value
    if tokens.accept("["):
        return List(_items(tokens, "]"))
    match tokens.current.kind:
        case "number":
            text = tokens.take().text
            return Literal(float(text) if "." in text else int(text))
        case "string":
            return Literal(tokens.take().text[1:-1])
        case "name":
            name = tokens.name()
            return Literal(_CONSTANTS[name]) if name in _CONSTANTS else Name(name)
    raise tokens.error("an expression")


def _chain(
    tokens: TokenStream, operand: Callable[[TokenStream], Expression], *operators: str
) -> Expression:
    value = operand(tokens)
    while operator := tokens.accept(*operators):
        value = Operation(operator, (value, operand(tokens)))
    return value


def _items(tokens: TokenStream, closer: str) -> tuple[Expression, ...]:
    items: list[Expression] = []
    while not tokens.accept(closer):
        if items:
            tokens.expect(",")
        items.append(parse_expression(tokens))
    return tuple(items)
