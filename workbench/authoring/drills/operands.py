"""Mistakes of using one value in the place of another that is much like it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from workbench.authoring.drills.slips import Slip
from workbench.authoring.drills.source import Change, Function, Source

_PAIRS = (
    "start/end start/stop begin/end first/last before/after old/new left/right low/high lo/hi "
    "lower/upper min/max source/target src/dst row/col width/height head/tail debit/credit "
    "previous/current parent/child ours/theirs local/remote opening/closing i/j a/b x/y"
)
_TWINS = [words for pair in _PAIRS.split() for words in (pair.split("/"), pair.split("/")[::-1])]
_TAKES = re.compile(r"_?(get|pop|next|take|first|find|read)")
"""Methods that give a part of their owner, and not another version of it."""


class Operands:
    """What else each name in one function could be taken for."""

    def __init__(self, source: Source, function: Function) -> None:
        self._source = source
        self._bound: dict[str, int] = {}
        """The line on which each name first has a value."""
        self._origins: dict[str, list[str]] = defaultdict(list)
        nodes = list(ast.walk(function))
        for node in nodes:
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store()):
                    self._bound[name] = min(node.lineno, self._bound.get(name, node.lineno))
        for node in nodes:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    origin = _origin(value)
                    if origin in self._bound and origin not in (name, "self", "cls"):
                        self._origins[name].append(origin)

    def changes(self, node: ast.expr, parent: ast.AST) -> Iterator[Change]:
        source = self._source
        if getattr(parent, "func", None) is node:
            return
        match node:
            case ast.Name(name, ast.Load()):
                others = dict.fromkeys(self._origins.get(name, ()), Slip.ORIGINAL)
                for other, slip in (others | dict.fromkeys(_twins(name), Slip.TWIN)).items():
                    if self._bound.get(other, node.lineno) < node.lineno:
                        yield from self._unless_beside(slip, node, parent, other)
            case ast.Attribute(owner, name, ast.Load()):
                for twin in _twins(name):
                    if (other := f"{source.text(owner)}.{twin}") in source.words:
                        yield from self._unless_beside(Slip.TWIN, node, parent, other)

    def _unless_beside(
        self, slip: Slip, node: ast.expr, parent: ast.AST, other: str
    ) -> Iterator[Change]:
        """Nobody writes `end - end`, or `f(start, start)`."""
        beside = (n for n in ast.iter_child_nodes(parent) if isinstance(n, ast.expr))
        if other not in map(self._source.text, beside):
            yield self._source.put(slip, node, other)


def _twins(name: str) -> Iterator[str]:
    words = name.split("_")
    for one, other in _TWINS:
        if one in words:
            yield "_".join(other if word == one else word for word in words)


def _origin(value: ast.expr) -> str | None:
    """The name that this is an adjusted version of, if it looks like one."""
    match value:
        case ast.BinOp(ast.Name(name), ast.Add() | ast.Sub()):
            return name
        case ast.Call(ast.Name("min" | "max" | "abs" | "sorted" | "replace"), [ast.Name(name), *_]):
            return name
        case ast.Call(ast.Attribute(ast.Name(name), method)) if not _TAKES.match(method):
            return name
    return None
