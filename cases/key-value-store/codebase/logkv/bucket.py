"""A named part of a store."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logkv.store import Store

SEPARATOR = "/"


class Bucket:
    """Made by `Store.bucket`. It keeps no data of its own."""

    def __init__(self, store: "Store", name: str) -> None:
        if not name or SEPARATOR in name:
            raise ValueError(f"a bucket needs a name without {SEPARATOR!r}, not {name!r}")
        self._store = store
        self._prefix = name + SEPARATOR

    def __contains__(self, key: str) -> bool:
        return self._prefix + key in self._store

    def __len__(self) -> int:
        return len(self.keys())

    def put(self, key: str, value: bytes, ttl: float | None = None) -> None:
        self._store.put(self._prefix + key, value, ttl)

    def get(self, key: str, default: bytes | None = None) -> bytes | None:
        return self._store.get(self._prefix + key, default)

    def delete(self, key: str) -> bool:
        return self._store.delete(self._prefix + key)

    def keys(self, prefix: str = "") -> list[str]:
        keys = self._store.keys(self._prefix + prefix)
        return [key.removeprefix(self._prefix) for key in keys]

    def items(self, prefix: str = "") -> list[tuple[str, bytes]]:
        items = self._store.items(self._prefix + prefix)
        return [(key.removeprefix(self._prefix), value) for key, value in items]

    def clear(self) -> None:
        with self._store.batch() as batch:
            for key in self._store.keys(self._prefix):
                batch.delete(key)
