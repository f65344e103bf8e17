"""A Python file as its own bytes, so that an edit leaves all the rest of it as it was."""

import ast
import codecs
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from workbench.authoring.drills.slips import Slip

Function = ast.FunctionDef | ast.AsyncFunctionDef
Node = ast.expr | ast.stmt


class Change(NamedTuple):
    """The bytes from `start` to `end` give way to `new`."""

    slip: Slip
    start: int
    end: int
    new: str
    needs: Node | None = None
    """It can show only in a check that runs this, if that is not just its statement."""


class Source:
    def __init__(self, name: str, data: bytes) -> None:
        """Raises SyntaxError or ValueError unless it is Python in UTF-8."""
        self.name, self.data = name, data
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(data.decode("utf-8-sig"))
        mark = len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8)
        self.lines = data[mark:].splitlines(keepends=True)
        self.starts = list(accumulate(map(len, self.lines), initial=mark))

    def span(self, node: Node | ast.keyword) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        start = self.starts[node.lineno - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: Node) -> str:
        return self.between(*self.span(node))

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def put(self, slip: Slip, node: Node, new: str | Node) -> Change:
        return Change(slip, *self.span(node), new if isinstance(new, str) else self.text(new))

    def respell(self, slip: Slip, left: Node, right: Node, old: str, new: str) -> Iterator[Change]:
        """Changes the operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        if (gap := self.between(start, end)).strip("() \t\r\n") == old:
            yield Change(slip, start, end, gap.replace(old, new))

    def whole_lines(self, node: ast.stmt) -> tuple[int, int] | None:
        """With the comments above it. None if it shares a line with another statement."""
        assert node.end_lineno
        first, last = node.lineno - 1, node.end_lineno
        after = self.lines[last - 1][node.end_col_offset :]
        if self.lines[first][: node.col_offset].strip() or not re.match(rb"\s*(#.*)?[\r\n]", after):
            return None
        while first and self.lines[first - 1].lstrip().startswith(b"#"):
            first -= 1
        return self.starts[first], self.starts[last]

    def functions(self) -> Iterator[tuple[str, Function]]:
        """The outermost ones, by their names in the file."""
        pending = [("", node) for node in self.tree.body]
        for prefix, node in pending:
            if isinstance(node, Function):
                yield prefix + node.name, node
            elif isinstance(node, ast.ClassDef):
                pending += [(f"{prefix}{node.name}.", inner) for inner in node.body]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+(?:\.\w+)*", self.data.decode()))


@dataclass(frozen=True)
class Edit:
    """A change, with where it is."""

    source: Source
    function: str
    statement: ast.stmt
    change: Change

    @property
    def kind(self) -> str:
        return self.change.slip.kind

    @property
    def name(self) -> str:
        """The same on every machine."""
        return f"{self.source.name}:{self.change.start}:{self.change.end}:{self.change.new}"

    @property
    def line(self) -> int:
        return len((self.source.data[: self.change.start] + b".").splitlines())

    @property
    def needs(self) -> range:
        """Whole statements, since versions of Python differ on the lines that run inside one."""
        node = self.change.needs or self.statement
        body = node.body if isinstance(node, ast.stmt) and hasattr(node, "body") else ()
        end = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno or node.lineno
        return range(node.lineno, end + 1)

    def applied(self) -> bytes:
        data, change = self.source.data, self.change
        return data[: change.start] + change.new.encode() + data[change.end :]
