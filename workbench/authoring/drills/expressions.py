"""Mistakes inside one expression: an edge, an operation, a call or a part of a condition."""

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from workbench.authoring.drills.slips import Slip
from workbench.authoring.drills.source import Change, Node, Source

_EDGES = {ast.Lt: ("<", "<="), ast.LtE: ("<=", "<"), ast.Gt: (">", ">="), ast.GtE: (">=", ">")}
_MISTAKEN_FOR = {
    "bisect_left": (Slip.EDGE, "bisect_right"),
    "bisect_right": (Slip.EDGE, "bisect_left"),
    "min": (Slip.OPPOSITE, "max"),
    "max": (Slip.OPPOSITE, "min"),
    "any": (Slip.OPPOSITE, "all"),
    "all": (Slip.OPPOSITE, "any"),
    "ceil": (Slip.ROUNDING, "floor"),
    "popleft": (Slip.DIRECTION, "pop"),
    "deepcopy": (Slip.COPY, "copy"),
    "casefold": (Slip.LOOKALIKE, "lower"),
    "fullmatch": (Slip.LOOKALIKE, "match"),
    "removeprefix": (Slip.LOOKALIKE, "lstrip"),
    "removesuffix": (Slip.LOOKALIKE, "rstrip"),
    "rpartition": (Slip.LOOKALIKE, "partition"),
    "rsplit": (Slip.LOOKALIKE, "split"),
    "rfind": (Slip.LOOKALIKE, "find"),
}
_SCALE = re.compile(
    r"12|24|60|100|1_?000|1024|3_?600|86_?400|[\w.]*(months|days|seconds|scale|_per_\w+|[kmg]ib)",
    re.IGNORECASE,
)
_CAN_BE_FALSE = r"(int|float|str|bytes|list|dict|tuple|Any|object)\b"
_PLACES = (ast.Name, ast.Attribute, ast.Subscript)


def changes(source: Source, node: ast.expr, parent: ast.AST) -> Iterator[Change]:
    put, text = source.put, source.text
    is_test = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp)
    match node:
        case ast.Compare(left, [ast.Is()], [ast.Constant(None)]) if is_test:
            if _can_be_false(source, left):
                yield put(Slip.FALSY, node, f"not {text(left)}")
        case ast.Compare(left, [ast.IsNot()], [ast.Constant(None)]) if is_test:
            if _can_be_false(source, left):
                yield put(Slip.FALSY, node, left)
        case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Tuple(members) | ast.Set(members)]):
            if len(members) > 2:
                yield from _without_one(source, Slip.CONDITION, members, ",")
        case ast.Compare(left, operators, rights):
            for one, operator, other in zip([left, *rights], operators, rights, strict=False):
                if pair := _EDGES.get(type(operator)):
                    yield from source.respell(Slip.EDGE, one, other, *pair)
        case ast.BoolOp(operator, values) if is_test:
            word, other_word = ("and", "or") if isinstance(operator, ast.And) else ("or", "and")
            yield from _without_one(source, Slip.CONDITION, values, word)
            if len(values) == 2 and not isinstance(parent, ast.BoolOp):
                yield from source.respell(Slip.OPPOSITE, values[0], values[1], word, other_word)
        case ast.BoolOp(ast.Or(), [usual, ast.Constant() | ast.List([]) | ast.Dict([])]):
            yield put(Slip.DEFAULT, node, usual)
        case ast.IfExp(_, usual, ast.Constant() | ast.Tuple([]) | ast.List([])):
            yield put(Slip.BRANCH, node, usual)
        case ast.IfExp(_, ast.Constant(), usual):
            yield put(Slip.BRANCH, node, usual)
        case ast.UnaryOp(ast.USub(), ast.BinOp(ast.UnaryOp(ast.USub(), top), ast.FloorDiv(), by)):
            if isinstance(top, _PLACES) and isinstance(by, _PLACES):
                yield put(Slip.ROUNDING, node, f"{text(top)} // {text(by)}")
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
            if text(node).startswith(text(left)) and not isinstance(parent, ast.BinOp):
                yield _closed_up(source, put(Slip.BY_ONE, node, left), parent)
        case ast.BinOp(
            ast.BinOp(ast.BinOp(top, ast.Add(), pad), ast.Sub(), ast.Constant(1)) as padded,
            ast.FloorDiv(),
            by,
        ) if text(pad) == text(by) and isinstance(top, _PLACES):
            yield put(Slip.BY_ONE, padded, padded.left)
            yield put(Slip.ROUNDING, node, f"{text(top)} // {text(by)}")
        case ast.BinOp(value, ast.Mult() | ast.Div() | ast.FloorDiv(), by) if _SCALE.fullmatch(
            text(by)
        ):
            if not (isinstance(value, ast.BinOp) and isinstance(parent, ast.BinOp | ast.UnaryOp)):
                yield put(Slip.SCALE, node, value)
        case ast.BinOp(left, ast.Div(), right) if not _names_a_path(text(node)):
            yield from source.respell(Slip.ROUNDING, left, right, "/", "//")
        case ast.Subscript(whole, ast.Slice(None, None, None), ast.Load()):
            yield put(Slip.COPY, node, whole)
        case ast.Subscript(_, ast.UnaryOp(ast.USub(), ast.Constant(1)) as last, ast.Load()):
            yield put(Slip.END, last, "0")
        case ast.ListComp(_, [loop]) | ast.GeneratorExp(_, [loop]) | ast.SetComp(_, [loop]):
            if len(loop.ifs) == 1:
                start, (test, end) = source.span(loop.iter)[1], source.span(loop.ifs[0])
                if source.between(start, test) == " if " and text(node.elt) != text(loop.target):
                    yield Change(Slip.BRANCH, start, end, "")
        case ast.Lambda(_, key) if isinstance(parent, ast.keyword) and parent.arg == "key":
            yield from _sort_key(source, key)
        case ast.Call():
            yield from _call(source, node, parent)
            yield from _callee(source, node)


def _call(source: Source, node: ast.Call, parent: ast.AST) -> Iterator[Change]:
    put, text = source.put, source.text
    match node:
        case ast.Call(ast.Name("list" | "dict" | "set" | "copy" | "deepcopy"), [held], []):
            # Elsewhere such a call converts, and does not copy.
            kept = isinstance(parent, ast.Assign | ast.AnnAssign | ast.Return | ast.For)
            if isinstance(held, _PLACES) and (kept or isinstance(parent, ast.Call | ast.keyword)):
                yield put(Slip.COPY, node, held)
        case ast.Call(ast.Name("tuple"), [ast.Attribute() as held], []):
            if isinstance(parent, ast.For):
                yield put(Slip.COPY, node, held)
        case ast.Call(ast.Attribute(ast.Name("copy"), "copy" | "deepcopy"), [held], []):
            yield put(Slip.COPY, node, held)
        case ast.Call(ast.Attribute(held, "copy"), [], []):
            yield put(Slip.COPY, node, held)
        case ast.Call(ast.Attribute(raw, "lower" | "upper" | "casefold" | "strip"), [], []):
            yield put(Slip.SPELLING, node, raw)
        case ast.Call(ast.Attribute(queue, "pop"), [ast.Constant(0)], []):
            yield put(Slip.DIRECTION, node, f"{text(queue)}.pop()")
        case ast.Call(ast.Attribute(table, "get"), [key, _], []):
            yield put(Slip.DEFAULT, node, f"{text(table)}[{text(key)}]")
        case ast.Call(ast.Attribute(line, "split"), [ast.Constant(" " | "\t")], []):
            yield put(Slip.LOOKALIKE, node, f"{text(line)}.split()")
        case ast.Call(ast.Attribute(lines, "split"), [ast.Constant("\n")], []):
            yield put(Slip.LOOKALIKE, node, f"{text(lines)}.splitlines()")
        case ast.Call(ast.Attribute(line, "split"), [mark, ast.Constant(1)], []):
            yield put(Slip.LOOKALIKE, node, f"{text(line)}.split({text(mark)})")
        case ast.Call(ast.Name("range"), [ast.Constant(1), stop], []):
            yield put(Slip.BY_ONE, node, f"range({text(stop)})")
        case ast.Call(ast.Name("abs"), [number], []):
            if isinstance(number, _PLACES) or not isinstance(parent, ast.BinOp | ast.UnaryOp):
                yield put(Slip.SIGN, node, number)
        case ast.Call(ast.Name("round"), [number], []):
            yield put(Slip.ROUNDING, node, f"int({text(number)})")
        case ast.Call(ast.Name("min" | "max"), [one, other], []):
            for limit, value in ((one, other), (other, one)):
                fixed = isinstance(limit, ast.Constant) or text(limit).isupper()
                if fixed and not isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute):
                    yield put(Slip.CLAMP, node, value)
        case ast.Call(ast.Name("reversed"), [items], []) if isinstance(parent, ast.For):
            yield put(Slip.DIRECTION, node, items)
        case ast.Call(ast.Name("enumerate"), [items, ast.Constant(1)], []) | ast.Call(
            ast.Name("enumerate"), [items], [ast.keyword("start", ast.Constant(1))]
        ):
            yield put(Slip.BY_ONE, node, f"enumerate({text(items)})")
        case ast.Call(ast.Name("sorted"), [items], _) if not (_is_set(items) or _ranks(node)):
            if isinstance(items, ast.GeneratorExp):
                if not node.keywords:
                    yield put(Slip.UNSORTED, node, f"[{text(items)[1:-1]}]")
            elif getattr(parent, "iter", None) is node:
                yield put(Slip.UNSORTED, node, items)
            else:
                yield put(Slip.UNSORTED, node, f"list({text(items)})")
    arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    for before, option in itertools.pairwise(arguments):
        if isinstance(option, ast.keyword) and option.arg == "reverse":
            yield Change(Slip.DIRECTION, source.span(before)[1], source.span(option)[1], "")


def _callee(source: Source, node: ast.Call) -> Iterator[Change]:
    match node.func:
        case ast.Name(name) | ast.Attribute(_, name) if name in _MISTAKEN_FOR:
            slip, other = _MISTAKEN_FOR[name]
            is_builtin = slip is Slip.OPPOSITE
            clamps = is_builtin and any(isinstance(a, ast.Constant) for a in node.args)
            if isinstance(node.func, ast.Name) == is_builtin and not clamps:
                end = source.span(node.func)[1]
                yield Change(slip, end - len(name), end, other)


def _sort_key(source: Source, key: ast.expr) -> Iterator[Change]:
    parts = key.elts if isinstance(key, ast.Tuple) else [key]
    if len(parts) == 2:
        yield source.put(Slip.TIE, key, parts[0])
    elif len(parts) > 2:
        yield from list(_without_one(source, Slip.TIE, parts, ","))[1:]
    for part in parts:
        match part:
            case ast.UnaryOp(ast.USub(), value):
                yield source.put(Slip.DIRECTION, part, value)


def _without_one(source: Source, slip: Slip, parts: Sequence[Node], word: str) -> Iterator[Change]:
    spans = [source.span(part) for part in parts]
    gaps = (source.between(a[1], b[0]) for a, b in itertools.pairwise(spans))
    if all(gap.strip() == word for gap in gaps):  # no part has brackets of its own
        yield Change(slip, spans[0][0], spans[1][0], "")
        for before, part in itertools.pairwise(spans):
            yield Change(slip, before[1], part[1], "")


def _closed_up(source: Source, change: Change, parent: ast.AST) -> Change:
    """A slice has spaces round its colon only while a bound is more than a name."""
    if isinstance(parent, ast.Slice):
        start, end = source.span(parent)
        new = source.between(start, change.start) + change.new + source.between(change.end, end)
        if re.fullmatch(r"[-\w]* ?: ?[-\w]*", new):
            return Change(change.slip, start, end, new.replace(" ", ""))
    return change


def _can_be_false(source: Source, node: ast.expr) -> bool:
    """By the file's annotations, if it has any. Most objects never are, and each try costs time."""
    if not isinstance(node, _PLACES):
        return False
    name = re.escape(source.text(node).rpartition(".")[2])
    declared = re.search(rf"\b{name}: {_CAN_BE_FALSE}".encode(), source.data)
    return bool(declared) or b") -> " not in source.data


def _ranks(call: ast.Call) -> bool:
    """Nobody forgets a sort that has several keys."""
    return any(isinstance(getattr(k.value, "body", None), ast.Tuple) for k in call.keywords)


def _is_set(node: ast.expr) -> bool:
    """Its order could differ from one run to the next."""
    match node:
        case ast.Set() | ast.SetComp() | ast.BinOp() | ast.Call(ast.Name("set" | "frozenset")):
            return True
    return False


def _names_a_path(text: str) -> bool:
    return any(sign in text.lower() for sign in ('"', "'", "path", "dir", "folder", "root"))
