"""Keeps parsed templates for as long as their text stays the same."""

from collections import OrderedDict
from typing import NamedTuple

from stencil.loaders import Loader
from stencil.nodes import Template
from stencil.parser import parse


class _Entry(NamedTuple):
    version: object
    template: Template


class TemplateCache:
    def __init__(self, loader: Loader, size: int) -> None:
        if size < 0:
            raise ValueError("the cache size cannot be negative")
        self._loader = loader
        self._size = size
        self._entries: OrderedDict[str, _Entry] = OrderedDict()

    def get(self, name: str) -> Template:
        # The version is taken before the text, so an edit between the two is seen next time.
        version = self._loader.version(name)
        entry = self._entries.pop(name, None)
        if entry is None or entry.version != version:
            entry = _Entry(version, parse(name, self._loader.read(name)))
        self._entries[name] = entry
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
        return entry.template
