"""Which versions are acceptable."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from hamper.errors import ParseError
from hamper.version import Version

_CLAUSE = re.compile(r"(==|!=|>=|<=|>|<|\^|~)\s*(\S+)")


def _before(version: Version, limit: Version) -> bool:
    # Whoever writes `<2` is not ready for 2, and so not for 2-rc1 either.
    return (version if limit.is_prerelease else version.final) < limit


def _compatible(version: Version, base: Version) -> bool:
    last = len(base.numbers) - 1
    position = next((at for at, number in enumerate(base.numbers) if number), last)
    return version >= base and _before(version, base.bump(position))


def _same_series(version: Version, base: Version) -> bool:
    return version >= base and _before(version, base.bump(1))


_TESTS: dict[str, Callable[[Version, Version], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": _before,
    "^": _compatible,
    "~": _same_series,
}


@dataclass(frozen=True)
class Clause:
    """One comparison, such as `>=1.2`."""

    sign: str
    version: Version

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _CLAUSE.fullmatch(text.strip())
        if not match:
            raise ParseError(f"not a constraint: {text.strip()!r}")
        return cls(match[1], Version.parse(match[2]))

    def allows(self, version: Version) -> bool:
        return _TESTS[self.sign](version, self.version)

    def __str__(self) -> str:
        return f"{self.sign}{self.version}"


@dataclass(frozen=True)
class Constraint:
    """Clauses that must all hold. With none, any version will do."""

    clauses: tuple[Clause, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        if not text.strip():
            return cls()
        return cls(tuple(Clause.parse(part) for part in text.split(",") if part.strip() != "*"))

    def allows(self, version: Version) -> bool:
        return all(clause.allows(version) for clause in self.clauses)

    def __str__(self) -> str:
        return ", ".join(str(clause) for clause in self.clauses) or "*"
