"""Changes that take effect together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from logkv.errors import ClosedError
from logkv.expiry import check_ttl, deadline_after
from logkv.record import Kind, Record, check_key, check_value


@dataclass(frozen=True)
class Change:
    """A put or a delete that has been checked, but not yet written."""

    kind: Kind
    key: str
    value: bytes = b""
    ttl: float | None = None

    def __post_init__(self) -> None:
        check_key(self.key)
        check_value(self.value)
        check_ttl(self.ttl)

    def record(self, now: float) -> Record:
        return Record(self.kind, self.key, self.value, deadline_after(now, self.ttl))


class Batch:
    """Made by `Store.batch`, for use in a `with` block."""

    def __init__(self, commit: Callable[[list[Change]], None]) -> None:
        self._commit = commit
        self._changes: list[Change] = []
        self._ended = False

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        self._ended = True
        if error_type is None and self._changes:
            self._commit(self._changes)

    def put(self, key: str, value: bytes, ttl: float | None = None) -> None:
        self._check_open()
        self._changes.append(Change(Kind.PUT, key, value, ttl))

    def delete(self, key: str) -> None:
        self._check_open()
        self._changes.append(Change(Kind.DELETE, key))

    def _check_open(self) -> None:
        if self._ended:
            raise ClosedError("the batch has ended")
