"""Works out the value of an expression."""

import operator
from collections.abc import Callable
from typing import Any

from stencil import nodes
from stencil.access import item, member
from stencil.errors import RenderError
from stencil.filters import Filters
from stencil.markup import splice
from stencil.scope import Scope
from stencil.values import defined

_LENIENT: dict[str, Callable[..., Any]] = {".": member, "[]": item, "not": operator.not_}
_STRICT: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda part, whole: part in whole,
    "~": lambda left, right: splice([left, right]),
    "negate": operator.neg,
}


def evaluate(expression: nodes.Expression, scope: Scope, filters: Filters) -> Any:
    def value(inner: nodes.Expression) -> Any:
        return evaluate(inner, scope, filters)

    match expression:
        case nodes.Literal(constant):
            return constant
        case nodes.Name(name):
            return scope.get(name)
        case nodes.List(items):
            return [value(entry) for entry in items]
        case nodes.Operation("and", (left, right)):
            return value(left) and value(right)
        case nodes.Operation("or", (left, right)):
            return value(left) or value(right)
        case nodes.Operation(symbol, operands) if symbol in _LENIENT:
            return _LENIENT[symbol](*[value(operand) for operand in operands])
        case nodes.Operation(symbol, operands):
            return _STRICT[symbol](*[defined(value(operand)) for operand in operands])
        case nodes.Call(function, arguments):
            return defined(value(function))(*[value(argument) for argument in arguments])
        case nodes.Filter(name, arguments):
            if name not in filters:
                raise RenderError(f"no filter named {name!r}")
            return filters[name](*[value(argument) for argument in arguments])
    raise TypeError(f"cannot evaluate {expression!r}")
