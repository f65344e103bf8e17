"""Where the text of templates comes from."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from stencil.errors import TemplateNotFound


class Loader(Protocol):
    """Both methods raise TemplateNotFound for a name that the loader does not have."""

    def read(self, name: str) -> str: ...

    def version(self, name: str) -> object: ...


class MemoryLoader:
    """Templates that the application holds and may edit while it runs."""

    def __init__(self, templates: Mapping[str, str] | None = None) -> None:
        self._texts: dict[str, str] = {}
        self._saves: Counter[str] = Counter()
        for name, text in (templates or {}).items():
            self.save(name, text)

    def save(self, name: str, text: str) -> None:
        self._texts[name] = text
        self._saves[name] += 1

    def delete(self, name: str) -> None:
        self._require(name)
        del self._texts[name]

    def read(self, name: str) -> str:
        self._require(name)
        return self._texts[name]

    def version(self, name: str) -> object:
        self._require(name)
        return self._saves[name]

    def _require(self, name: str) -> None:
        if name not in self._texts:
            raise TemplateNotFound(name)


class FileLoader:
    """UTF-8 files under one folder."""

    def __init__(self, folder: str | Path) -> None:
        self._folder = Path(folder).resolve()

    def read(self, name: str) -> str:
        return self._path(name).read_text(encoding="utf-8-sig")

    def version(self, name: str) -> object:
        status = self._path(name).stat()
        return status.st_mtime_ns, status.st_size

    def _path(self, name: str) -> Path:
        path = (self._folder / name).resolve()
        if not path.is_relative_to(self._folder) or not path.is_file():
            raise TemplateNotFound(name)
        return path


class ChainLoader:
    """Asks several loaders in order. The first that has a name supplies it."""

    def __init__(self, *loaders: Loader) -> None:
        self._loaders = loaders

    def read(self, name: str) -> str:
        for loader in self._loaders:
            try:
                return loader.read(name)
            except TemplateNotFound:
                continue
        raise TemplateNotFound(name)

    def version(self, name: str) -> object:
        for position, loader in enumerate(self._loaders):
            try:
                return position, loader.version(name)
            except TemplateNotFound:
                continue
        raise TemplateNotFound(name)
