"""What a template can reach while it runs, whichever template included or imported it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from stencil.filters import Filters
from stencil.nodes import Template
from stencil.scope import Scope


@dataclass(frozen=True)
class Context:
    load: Callable[[str], Template]
    filters: Filters
    root: Scope
    exports: dict[str, Mapping[str, Any]] = field(default_factory=dict)
