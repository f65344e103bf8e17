"""Rewrites fixture code so that each `check(...)` is guarded where it stands.

    check(label, solve(x), expected)

becomes, on the same line,

    with __guard__("label", lambda: expected):
        check(__guard__.label(label), solve(x), expected)
"""

import ast
import copy
import marshal
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from workbench.errors import CaseError
from workbench.library.names import Scoped, parse

Node = TypeVar("Node", bound=ast.AST)

FILENAME = "<checks>"

# These mean something else, or nothing, inside a lambda.
_SCOPED = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
_SCOPED_CALLS = frozenset({"locals", "vars", "super", "eval", "exec", "dir"})


@dataclass(frozen=True)
class Guarded:
    code: bytes
    protected: frozenset[int]
    """Lines inside a `try` or a `with`, where the fixture code might catch an exception."""


@lru_cache(maxsize=16)
def guard(checks: str, shared: frozenset[str]) -> Guarded:
    tree = parse(checks, "checks.py", scopes=False)
    rewriter = _Rewriter(shared, _checks_in(tree))
    try:
        tree = rewriter.visit(tree)
        with warnings.catch_warnings(action="ignore"):
            code = compile(tree, FILENAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise CaseError(f"checks.py, line {error.lineno}: {error.msg}") from error
    except RecursionError as error:
        raise CaseError(f"checks.py is nested too deeply to be guarded: {error}") from error
    return Guarded(marshal.dumps(code), frozenset(rewriter.protected))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, shared: frozenset[str], checks: set[ast.AST]) -> None:
        self.protected: set[int] = set()
        self._shared, self._checks = shared, checks
        self._in_class = False

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant | ast.pattern):
            return node
        if isinstance(node, ast.Try | ast.TryStar | ast.With | ast.AsyncWith):
            self.protected.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        outer = self._in_class
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            self._in_class = isinstance(node, ast.ClassDef)
        result = super().visit(node)
        self._in_class = outer
        if self._shared and isinstance(node, ast.stmt) and not _must_come_first(node):
            return [_placed(ast.Expr(_method("sync")), node), result]
        return result

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)  # a dataclass reads the annotation
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._shared and isinstance(node.ctx, ast.Load):
            return _placed(ast.BoolOp(ast.Or(), [_method("sync"), node]), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left, *node.comparators = (
            _placed(_method("itself", side), side) if getattr(side, "id", "") == "solve" else side
            for side in (node.left, *node.comparators)
        )
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if not (isinstance(node.value, ast.Call) and node.value in self._checks):
            return self.generic_visit(node)
        opening, call = self._split(node.value)
        context = ast.withitem(ast.Call(ast.Name("__guard__", ast.Load()), opening, []))
        return _placed(ast.With([context], [ast.Expr(call)]), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if node not in self._checks or not self._movable(node):
            return self.generic_visit(node)
        opening, call = self._split(node)
        return _placed(_method("inline", *opening, _lambda(call)), node)

    def _split(self, call: ast.Call) -> tuple[list[ast.expr], ast.expr]:
        """The guard's arguments, and the call with its label announced."""
        plain = not any(isinstance(argument, ast.Starred) for argument in call.args)
        named = {keyword.arg: keyword.value for keyword in call.keywords}
        given = dict(zip(("label", "actual", "expected"), call.args, strict=False)) if plain else {}
        label, expected = (given.get(name) or named.get(name) for name in ("label", "expected"))
        text = ast.Constant(ast.unparse(label or call)[:80])
        expect: ast.expr = ast.Constant(None)
        if expected and self._movable(expected, "solve", "check"):
            expect = _lambda(self.visit(copy.deepcopy(expected)) if self._shared else expected)
        self.generic_visit(call)
        if "label" in given:
            call.args[0] = _placed(_method("label", call.args[0]), call)
            return [text, expect], call
        known = label if isinstance(label, ast.Constant) else text
        both = ast.Tuple([_method("label", known), call], ast.Load())
        return [text, expect], ast.Subscript(both, ast.Constant(1), ast.Load())

    def _movable(self, node: ast.AST, *unwanted: str) -> bool:
        return not self._in_class and not any(
            isinstance(part, _SCOPED)
            or (isinstance(part, ast.Name) and (part.id in _SCOPED_CALLS or part.id in unwanted))
            for part in ast.walk(node)
        )


def _checks_in(tree: ast.Module) -> set[ast.AST]:
    """The calls of the global `check`, and not of a local that has its name."""
    return {
        node
        for node, scope in Scoped(tree).nodes
        if type(node) is ast.Call
        and getattr(node.func, "id", "") == "check"
        and scope.reads_global("check")
    }


def _must_come_first(node: ast.stmt) -> bool:
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def _method(name: str, *arguments: ast.expr) -> ast.Call:
    owner = ast.Name("__guard__", ast.Load())
    return ast.Call(ast.Attribute(owner, name, ast.Load()), list(arguments), [])


def _lambda(body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), body)


def _placed(new: Node, old: ast.AST) -> Node:
    """Give the new nodes the old one's position, without walking what already has one."""
    pending: list[ast.AST] = [new]
    for node in pending:
        if not hasattr(node, "lineno"):
            ast.copy_location(node, old)
            pending += ast.iter_child_nodes(node)
    return new
