"""Shortens a long call or value to its first and last parts, and says how much is left out."""

import ast
from contextlib import suppress
from functools import lru_cache

from workbench.model import limits
from workbench.syntax import expression_in

_TEXT_ENDS = 30


@lru_cache(maxsize=16)
def fold(text: str | None) -> str | None:
    if text is None or len(text) <= limits.FOLDED_CHARS:
        return text
    # Not every `repr` is Python, and one may have been cut already.
    if tree := expression_in(text):
        with suppress(RecursionError, ValueError):
            for first in (8, 3, 1):
                if len(folded := _folded(tree, first)) <= limits.FOLDED_CHARS:
                    return folded
    ends = limits.FOLDED_CHARS // 3
    return f"{text[:ends]} … {len(text) - 2 * ends:,} more characters … {text[-ends:]}"


def _folded(node: ast.expr, first: int) -> str:
    match node:
        case ast.Call(ast.Name(name), arguments, []):
            return f"{name}({', '.join(_folded(argument, first) for argument in arguments)})"
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) if len(items) > 1:
            brackets = {ast.List: "[]", ast.Tuple: "()", ast.Set: "{}"}[type(node)]
            return _joined([[item] for item in items], first).join(brackets)
        case ast.List([item]):
            return f"[{_folded(item, first)}]"
        case ast.Dict(keys, values):
            pairs = [[key or value, value] for key, value in zip(keys, values, strict=True)]
            return "{" + _joined(pairs, first) + "}"
        case ast.Constant(str() | bytes() as text) if len(text) > 4 * _TEXT_ENDS:
            hidden = len(text) - 2 * _TEXT_ENDS
            return f"{text[:_TEXT_ENDS]!r} … {hidden:,} more … {text[-_TEXT_ENDS:]!r}"
    return ast.unparse(node)


def _joined(items: list[list[ast.expr]], first: int) -> str:
    def shown(some: list[list[ast.expr]]) -> list[str]:
        return [": ".join(_folded(part, first) for part in item) for item in some]

    last = min(first, 2)
    if (hidden := len(items) - first - last) < 4:
        return ", ".join(shown(items))
    return ", ".join([*shown(items[:first]), f"… {hidden:,} more …", *shown(items[-last:])])
