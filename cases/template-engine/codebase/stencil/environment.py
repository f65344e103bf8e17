"""The entry point: a loader, filters and globals, and the calls that render with them."""

from collections.abc import Iterator, Mapping
from typing import Any

from stencil.cache import TemplateCache
from stencil.context import Context
from stencil.filters import BUILT_IN
from stencil.loaders import Loader, MemoryLoader
from stencil.nodes import Template
from stencil.parser import parse
from stencil.renderer import Renderer
from stencil.scope import Scope

Data = Mapping[str, Any]


class Environment:
    def __init__(self, loader: Loader | None = None, *, cache_size: int = 100) -> None:
        self.filters = dict(BUILT_IN)
        self.globals: dict[str, Any] = {}
        self._cache = TemplateCache(MemoryLoader() if loader is None else loader, cache_size)

    def render(self, name: str, data: Data | None = None) -> str:
        return "".join(self.stream(name, data))

    def render_string(self, source: str, data: Data | None = None) -> str:
        return "".join(self._start(parse("<string>", source), data))

    def stream(self, name: str, data: Data | None = None) -> Iterator[str]:
        """The output in pieces. The template runs only as far as they are asked for."""
        return self._start(self._cache.get(name), data)

    def _start(self, template: Template, data: Data | None) -> Iterator[str]:
        context = Context(self._cache.get, self.filters, Scope(self.globals).child(data))
        return Renderer(context).run(template, context.root.child())
