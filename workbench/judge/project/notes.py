"""Tells the user of changes that no result would show."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

from workbench.judge.project.layout import is_for_testing, is_test_module
from workbench.model.snapshot import Snapshot


def notes_on(solution: Snapshot, starter: Snapshot) -> Iterator[str]:
    unused = []
    for name in solution.changed_from(starter):
        new = _parse(solution.files.get(name, b""), name) if name.endswith(".py") else None
        if isinstance(new, str):
            yield new
        elif is_test_module(name):
            old = _parse(starter.files.get(name, b""), name)
            if new and not isinstance(old, str) and not _only_adds(old, new):
                unused.append(name)
        elif is_for_testing(name) and (name in starter.files or not _is_support(name)):
            unused.append(name)
    if unused:
        names = ", ".join(unused[:3]) + " and more" * (len(unused) > 3)
        yield f"You changed {names}. The verdict uses the case's own tests and settings."


@lru_cache(maxsize=64)
def _parse(source: bytes, name: str) -> ast.Module | str:
    """The tree, or what is wrong and where."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, name)
    except SyntaxError as error:
        return f"{name}, line {error.lineno or 1}: {type(error).__name__}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return f"{name} cannot be parsed: {error}"


def _only_adds(old: ast.Module, new: ast.Module) -> bool:
    before, after = _parts(old.body), _parts(new.body)
    return before <= after and not any("pytestmark" in part for part in after - before)


def _parts(body: list[ast.stmt]) -> set[str]:
    """Each statement but the imports, and likewise for those inside a class."""
    parts = set()
    for node in body:
        if isinstance(node, ast.ClassDef):
            heading = ast.dump(ast.Tuple([ast.Name(node.name), *node.decorator_list]))
            parts |= {heading + part for part in _parts(node.body)}
        elif not isinstance(node, ast.Import | ast.ImportFrom):
            parts.add(ast.dump(node))
    return parts


def _is_support(name: str) -> bool:
    """Whether a new file is one for the user's own tests to use, which changes no other test."""
    return "/" in name and not name.endswith(("conftest.py", ".ini", ".toml", ".cfg"))
