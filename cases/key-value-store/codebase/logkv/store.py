"""The store, as applications see it."""

from os import PathLike
from pathlib import Path
from typing import Self

from logkv import compaction
from logkv.backup import back_up
from logkv.batch import Batch, Change
from logkv.bucket import Bucket
from logkv.directory import Directory
from logkv.disk import Disk
from logkv.errors import ClosedError
from logkv.expiry import Clock, check_ttl, time_left
from logkv.index import Entry
from logkv.log import Log
from logkv.record import Kind
from logkv.recovery import recover
from logkv.stats import Stats
from logkv.upgrade import upgrade

MIB = 1024 * 1024


class Store:
    """Keys and values that are kept in the directory `path`."""

    def __init__(
        self,
        path: str | PathLike[str],
        clock: Clock,
        *,
        segment_size: int = 4 * MIB,
        compact_at: int | None = MIB,
        fsync: bool = False,
        disk: Disk | None = None,
    ) -> None:
        if segment_size <= 0:
            raise ValueError(f"segment_size must be positive, not {segment_size}")
        if compact_at is not None and compact_at <= 0:
            raise ValueError(f"compact_at must be positive, not {compact_at}")
        self._clock = clock
        self._compact_at = compact_at
        self._compactions = 0
        self._closed = False
        directory = Directory(Path(path), Disk() if disk is None else disk, fsync)
        directory.create()
        upgrade(directory, clock())
        self._log = Log(directory, segment_size)
        self._index = recover(self._log)

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __contains__(self, key: str) -> bool:
        return self._index.find(key, self._now()) is not None

    def __len__(self) -> int:
        return self._index.count(self._now())

    def get(self, key: str, default: bytes | None = None) -> bytes | None:
        entry = self._index.find(key, self._now())
        return default if entry is None else self._value(entry)

    def size(self, key: str) -> int:
        """The length of the key's value."""
        return self._require(key, self._now()).size

    def ttl(self, key: str) -> float | None:
        """The seconds until the key expires, or None if it never does."""
        now = self._now()
        return time_left(self._require(key, now).deadline, now)

    def keys(self, prefix: str = "") -> list[str]:
        return [key for key, _ in self._index.select(self._now(), prefix)]

    def items(self, prefix: str = "") -> list[tuple[str, bytes]]:
        return [(key, self._value(entry)) for key, entry in self._index.select(self._now(), prefix)]

    def put(self, key: str, value: bytes, ttl: float | None = None) -> None:
        self._commit([Change(Kind.PUT, key, value, ttl)])

    def delete(self, key: str) -> bool:
        """Remove the key, and say whether it was there."""
        change = Change(Kind.DELETE, key)
        if key not in self:
            return False
        self._commit([change])
        return True

    def renew(self, key: str, ttl: float | None) -> bool:
        """Give the key a new time to live, and say whether it was there."""
        check_ttl(ttl)
        value = self.get(key)
        if value is None:
            return False
        self.put(key, value, ttl)
        return True

    def batch(self) -> Batch:
        self._check_open()
        return Batch(self._commit)

    def bucket(self, name: str) -> Bucket:
        self._check_open()
        return Bucket(self, name)

    def stats(self) -> Stats:
        self._check_open()
        return Stats(len(self._log), self._log.size, self._index.live_bytes, self._compactions)

    def compact(self) -> None:
        compaction.compact(self._log, self._index, self._now())
        self._compactions += 1

    def backup(self, path: str | PathLike[str]) -> None:
        back_up(self._log, self._index, self._now(), Path(path))

    def close(self) -> None:
        self._closed = True
        self._log.close()

    def _commit(self, changes: list[Change]) -> None:
        # Compacting first means that an error from it leaves the write undone.
        if compaction.is_due(self.stats(), self._compact_at):
            self.compact()
        now = self._now()
        records = [change.record(now) for change in changes]
        for record, location in zip(records, self._log.append(records), strict=True):
            self._index.apply(record, location)

    def _value(self, entry: Entry) -> bytes:
        return self._log.read(entry.location).value

    def _require(self, key: str, now: float) -> Entry:
        entry = self._index.find(key, now)
        if entry is None:
            raise KeyError(key)
        return entry

    def _now(self) -> float:
        self._check_open()
        return self._clock()

    def _check_open(self) -> None:
        if self._closed:
            raise ClosedError("the store is closed")
