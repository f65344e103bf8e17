"""Which record is the current one for each key."""

from dataclasses import dataclass

from logkv.expiry import has_passed
from logkv.record import Kind, Record
from logkv.segment import Location


@dataclass(frozen=True, slots=True)
class Entry:
    """What can be said about a key without going to the disk."""

    location: Location
    size: int
    deadline: float


class Index:
    """Expired entries stay until a compaction, but no lookup returns them."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self.live_bytes = 0

    def apply(self, record: Record, location: Location) -> None:
        """Take note of a record that is newer than all before it."""
        replaced = self._entries.pop(record.key, None)
        if replaced is not None:
            self.live_bytes -= replaced.location.length
        if record.kind is Kind.PUT:
            entry = Entry(location, len(record.value), record.deadline)
            self._entries[record.key] = entry
            self.live_bytes += entry.location.length

    def find(self, key: str, now: float) -> Entry | None:
        entry = self._entries.get(key)
        if entry is None or has_passed(entry.deadline, now):
            return None
        return entry

    def select(self, now: float, prefix: str = "") -> list[tuple[str, Entry]]:
        """The keys that start with `prefix` and their entries, in key order."""
        keys = sorted(key for key in self._entries if key.startswith(prefix))
        return [(key, entry) for key in keys if (entry := self.find(key, now))]

    def count(self, now: float) -> int:
        return sum(not has_passed(entry.deadline, now) for entry in self._entries.values())

    def replace_with(self, other: "Index") -> None:
        self._entries = other._entries
        self.live_bytes = other.live_bytes
