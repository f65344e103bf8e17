"""Mistakes of a whole statement: one that is forgotten, or two in the wrong order."""

import ast
import re
from collections.abc import Iterator, Sequence

from workbench.authoring.drills.slips import Slip
from workbench.authoring.drills.source import Change, Function, Source

_FORGETS = re.compile(
    r"_?(clear|discard|remove|pop|popleft|reset|release|invalidate|forget|evict|drop)(_\w+)?"
)
_TAKES_A_TOKEN = re.compile(r".*\._?(expect|accept|advance|consume|take|next)")
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Delete)
_LEAVES = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def changes(
    source: Source, function: Function, block: Sequence[ast.stmt], position: int
) -> Iterator[Change]:
    node = block[position]
    match node:
        case ast.Continue():
            yield source.put(Slip.LOOP, node, "break")
        case ast.AugAssign(target, ast.Add(), value) if not isinstance(value, ast.Constant):
            yield from source.respell(Slip.OVERWRITE, target, value, "+=", "=")
        case ast.AugAssign(target, ast.Sub(), value):
            yield from source.respell(Slip.OPPOSITE, target, value, "-=", "+=")
    if not (lines := source.whole_lines(node)):
        return
    is_elif = source.text(node).startswith("elif")
    others = [other for other in block if other is not node and not _is_docstring(other)]
    if (others or is_elif) and (slip := _forgotten(function, node)):
        needs = node.body[0] if isinstance(node, ast.If) else None
        yield Change(slip, *_with_gap(source, lines, position), "", needs)
    for after in block[position + 1 : position + 2]:
        following = source.whole_lines(after)
        if following and following[0] == lines[1] and _order_matters(function, node, after):
            new = source.between(*following) + source.between(*lines)
            needs = node.body[-1] if isinstance(node, ast.If) else None
            yield Change(Slip.SWAP, lines[0], following[1], new, needs)


def _forgotten(function: Function, node: ast.stmt) -> Slip | None:
    match node:
        case ast.If(_, body, []) if len(body) <= 3 and not _is_compound(body):
            return Slip.BRANCH
        case ast.Delete() | ast.AugAssign(ast.Attribute() | ast.Subscript(), ast.Sub()):
            return Slip.RESET
        case ast.Expr(ast.Call(ast.Attribute(_, method))) if _FORGETS.fullmatch(method):
            return Slip.RESET
        case ast.Expr(ast.Call(ast.Attribute(_, "add" | "update" | "move_to_end"))):
            return Slip.UPDATE
        case ast.Assign([ast.Subscript()]) | ast.AugAssign(ast.Attribute() | ast.Subscript()):
            return Slip.UPDATE
        case ast.Assign([ast.Attribute() as target], value) if "init" not in function.name:
            return Slip.RESET if _is_blank(value) else Slip.UPDATE
        case ast.Assign([ast.Name(name) as target], value) if _is_bound(function, name, node):
            if _is_blank(value):
                return Slip.RESET
            if name not in _reads(value) and _is_in_loop(function, target):
                return Slip.UPDATE
    return None


def _order_matters(function: Function, first: ast.stmt, second: ast.stmt) -> bool:
    """Whether one changes what the other reads, and both can still run when they are swapped."""
    steps = (first, second)
    if not all(isinstance(step, _SIMPLE) or _is_guard(step) for step in steps):
        return False
    if _is_docstring(first) or "init" in function.name:
        return False
    if any(isinstance(node, ast.Yield) for step in steps for node in ast.walk(step)):
        return False
    if any(_TAKES_A_TOKEN.fullmatch(place) for step in steps for place in _reads(step)):
        return False  # a parser that has its grammar backwards would never have worked
    new = {n.id for n in ast.walk(first) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    if any(not _is_bound(function, name, first) for name in new & _reads(second)):
        return False
    if _is_guard(first) and any("." in place for place in _writes(second)):
        return True  # a change that is made before the check that should prevent it
    return bool(_writes(first) & _reads(second) or _writes(second) & _reads(first))


def _writes(step: ast.stmt) -> set[str]:
    targets: Sequence[ast.expr] = ()
    match step:
        case ast.Assign(targets) | ast.Delete(targets):
            pass
        case ast.AugAssign(target) | ast.Expr(ast.Call(ast.Attribute(target))):
            targets = [target]
    parts = (part for t in targets for part in (t.elts if isinstance(t, ast.Tuple) else [t]))
    return {_place(part.value if isinstance(part, ast.Subscript) else part) for part in parts}


def _reads(node: ast.AST) -> set[str]:
    places = (n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute))
    return {_place(place) for place in places if isinstance(place.ctx, ast.Load)} - {""}


def _place(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name):
            return f"{_place(owner)}.{name}"
    return ""


def _with_gap(source: Source, lines: tuple[int, int], position: int) -> tuple[int, int]:
    """A blank line goes too, where it would be left at the top of a block or beside another."""
    start, end = lines
    above = source.lines[source.starts.index(start) - 1].strip()
    below = b"".join(source.lines[source.starts.index(end) :][:1])
    if not below.strip() and (not above or not position):
        return (start - len(below), end) if not above else (start, end + len(below))
    return lines


def _is_bound(function: Function, name: str, before: ast.stmt) -> bool:
    for node in ast.walk(function):
        match node:
            case ast.arg(bound) | ast.Name(bound, ast.Store()) if bound == name:
                if node.lineno < before.lineno:
                    return True
    return False


def _is_in_loop(function: Function, node: ast.AST) -> bool:
    loops = (loop for loop in ast.walk(function) if isinstance(loop, ast.For))
    return any(node in ast.walk(loop) for loop in loops)


def _is_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and isinstance(node.body[0], _LEAVES)


def _is_compound(body: Sequence[ast.stmt]) -> bool:
    return any(hasattr(node, "body") for node in body)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_blank(value: ast.expr) -> bool:
    match value:
        case ast.Constant(constant):
            return not constant
        case ast.List([]) | ast.Dict([]) | ast.Tuple([]) | ast.Call(ast.Name("set"), []):
            return True
    return False
