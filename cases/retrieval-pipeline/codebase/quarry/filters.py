"""Conditions on a document's metadata. They are immutable, so they can be shared and reused."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from quarry.model import Metadata, Value


class Filter(Protocol):
    def accepts(self, metadata: Metadata) -> bool: ...


def _in_order(low: Value | None, high: Value | None) -> bool:
    """Whether low <= high. Values that cannot be compared are in no order."""
    if isinstance(low, str) and isinstance(high, str):
        return low <= high
    if isinstance(low, int | float) and isinstance(high, int | float):
        return low <= high
    return False


@dataclass(frozen=True)
class OneOf:
    field: str
    values: frozenset[Value]

    def accepts(self, metadata: Metadata) -> bool:
        return metadata.get(self.field) in self.values


@dataclass(frozen=True)
class AtLeast:
    field: str
    bound: Value

    def accepts(self, metadata: Metadata) -> bool:
        return _in_order(self.bound, metadata.get(self.field))


@dataclass(frozen=True)
class AtMost:
    field: str
    bound: Value

    def accepts(self, metadata: Metadata) -> bool:
        return _in_order(metadata.get(self.field), self.bound)


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Filter, ...]

    def accepts(self, metadata: Metadata) -> bool:
        return all(part.accepts(metadata) for part in self.parts)


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Filter, ...]

    def accepts(self, metadata: Metadata) -> bool:
        return any(part.accepts(metadata) for part in self.parts)


@dataclass(frozen=True)
class Not:
    part: Filter

    def accepts(self, metadata: Metadata) -> bool:
        return not self.part.accepts(metadata)


def equals(field: str, value: Value) -> Filter:
    return one_of(field, [value])


def one_of(field: str, values: Iterable[Value]) -> Filter:
    return OneOf(field, frozenset(values))


def at_least(field: str, bound: Value) -> Filter:
    return AtLeast(field, bound)


def at_most(field: str, bound: Value) -> Filter:
    return AtMost(field, bound)


def all_of(*filters: Filter) -> Filter:
    return AllOf(filters)


def any_of(*filters: Filter) -> Filter:
    return AnyOf(filters)


def negate(filter: Filter) -> Filter:
    return Not(filter)
