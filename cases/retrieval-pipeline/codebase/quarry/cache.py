"""The results of recent searches."""

from collections import OrderedDict
from collections.abc import Hashable

from quarry.model import Hit


class QueryCache:
    """When it is full, the entry that has gone unused the longest makes room."""

    def __init__(self, size: int) -> None:
        if size < 0:
            raise ValueError("cache_size cannot be negative")
        self.hits = 0
        self.misses = 0
        self._size = size
        self._entries: OrderedDict[Hashable, tuple[Hit, ...]] = OrderedDict()

    def get(self, key: Hashable) -> tuple[Hit, ...] | None:
        results = self._entries.get(key)
        if results is None:
            self.misses += 1
            return None
        self.hits += 1
        self._entries.move_to_end(key)
        return results

    def put(self, key: Hashable, results: tuple[Hit, ...]) -> None:
        self._entries[key] = results
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)

    def clear(self) -> None:
        self._entries.clear()
