"""Nested sets of variables."""

from collections.abc import Mapping
from typing import Any

from stencil.values import Undefined


class Scope:
    """Reads fall through to the enclosing scopes. Writes stay in this one."""

    def __init__(self, variables: dict[str, Any], parent: "Scope | None" = None) -> None:
        self.variables = variables
        self.parent = parent

    def child(self, variables: Mapping[str, Any] | None = None) -> "Scope":
        return Scope(dict(variables or {}), self)

    def get(self, name: str) -> Any:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return Undefined(f"{name!r} is undefined")

    def set(self, name: str, value: Any) -> None:
        self.variables[name] = value
