"""Which global names a piece of Python binds and reads."""

import ast
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from workbench.errors import CaseError


@dataclass(frozen=True)
class Globals:
    bound: frozenset[str]
    read: frozenset[str]


def parse(source: str, filename: str) -> ast.Module:
    """Parse one of a case's programs without running it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, filename)
            compile(source, filename, "exec", dont_inherit=True)  # scope errors show only here
    except SyntaxError as error:
        raise CaseError(f"{filename}, line {error.lineno}: {error.msg}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise CaseError(f"{filename} cannot be parsed: {error}") from error
    return tree


def globals_of(source: str) -> Globals:
    """The module-level names that `source` binds and reads, at any depth."""
    with warnings.catch_warnings(action="ignore"):
        top = symtable.symtable(source, "<case>", "exec")
    symbols = [
        symbol
        for table in _tables(top)
        for symbol in table.get_symbols()
        if table is top or symbol.is_global()
    ]
    return Globals(
        bound=frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        read=frozenset(s.get_name() for s in symbols if s.is_referenced()),
    )


def needed_for(names: Iterable[str], statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements that bind `names`, with all that those need in turn, in their order."""
    uses = [globals_of(ast.unparse(statement)) for statement in statements]
    wanted = set(names)
    kept: set[int] = set()
    while fresh := {i for i, use in enumerate(uses) if use.bound & wanted} - kept:
        kept |= fresh
        wanted.update(*(uses[i].read for i in fresh))
    return [statements[i] for i in sorted(kept)]


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _tables(child)
