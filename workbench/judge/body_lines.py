"""Which lines of a solution could run when its functions are called."""

import dis
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

from workbench.model.snapshot import ITSELF, Location, Snapshot
from workbench.syntax import UNPARSABLE


def body_lines(solution: Snapshot) -> frozenset[Location]:
    found: set[Location] = set()
    for name, source in solution.files.items():
        if name == ITSELF or name.endswith(".py"):
            with warnings.catch_warnings(action="ignore"), suppress(*UNPARSABLE):
                module = compile(source, name, "exec", dont_inherit=True)
                found.update(Location(name, n) for code in _functions(module) for n in _lines(code))
    return frozenset(found)


def _functions(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            if constant.co_flags & 1:  # CO_OPTIMIZED: not a class body
                yield constant
            yield from _functions(constant)


def _lines(code: CodeType) -> set[int]:
    """Without the `def` line, where a function's preamble stands and no line event fires."""
    lines = {line for _, line in dis.findlinestarts(code) if line}
    return lines - {code.co_firstlineno} or lines
