"""The parsed form of a template."""

from collections.abc import Mapping
from dataclasses import dataclass

from stencil.errors import Location


class Expression:
    """Something that has a value."""


@dataclass(frozen=True)
class Literal(Expression):
    value: object


@dataclass(frozen=True)
class Name(Expression):
    name: str


@dataclass(frozen=True)
class List(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Operation(Expression):
    operator: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Call(Expression):
    function: Expression
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Filter(Expression):
    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Statement:
    where: Location


Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Text(Statement):
    text: str


@dataclass(frozen=True)
class Output(Statement):
    value: Expression


@dataclass(frozen=True)
class If(Statement):
    test: Expression
    body: Body
    otherwise: Body


@dataclass(frozen=True)
class For(Statement):
    name: str
    items: Expression
    body: Body
    otherwise: Body


@dataclass(frozen=True)
class Set(Statement):
    name: str
    value: Expression


@dataclass(frozen=True)
class Macro(Statement):
    name: str
    parameters: tuple[str, ...]
    body: Body


@dataclass(frozen=True)
class Block(Statement):
    name: str
    body: Body


@dataclass(frozen=True)
class Include(Statement):
    template: Expression


@dataclass(frozen=True)
class Import(Statement):
    template: Expression
    alias: str


@dataclass(frozen=True)
class Extends(Statement):
    template: Expression


@dataclass(frozen=True)
class Template:
    name: str
    body: Body
    blocks: Mapping[str, Block]
    extends: Extends | None
