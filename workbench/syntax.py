"""Parses Python that may be anything, without a warning and without a crash."""

import ast
import warnings
from contextlib import suppress

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
"""The last is how the parser says that its own stack is full."""


def module_in(source: str | bytes) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"), suppress(*UNPARSABLE):
        return ast.parse(source)
    return None


def expression_in(text: str) -> ast.expr | None:
    with warnings.catch_warnings(action="ignore"), suppress(*UNPARSABLE):
        return ast.parse(text, mode="eval").body
    return None
