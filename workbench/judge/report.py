"""What the judge finds."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

_ADDRESS = re.compile(r" at 0x[0-9a-f]+\b")


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


class Verdict(StrEnum):
    SOLVED = "solved"
    FAILING = "failing"
    INCOMPLETE = "incomplete"
    ERROR = "error"


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    TIMEOUT = "timeout"
    SKIPPED = "skipped"


class ProbeStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not-run"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Solution:
    """The text to judge. `filename` is only what tracebacks and pdb call it."""

    source: bytes
    filename: str = "solution.py"


@dataclass(frozen=True)
class Failure:
    message: str
    line: int | None = None
    traceback: str = ""


@dataclass(frozen=True)
class Fixture:
    """The result of one check, or of one call with given arguments. Values are `repr`s."""

    variant: int
    index: int
    label: str
    status: Outcome
    input: str | None = None
    expected: str | None = None
    actual: str | None = None
    difference: str | None = None
    error: Failure | None = None
    output: str = ""
    arguments: str | None = None
    """A tuple literal, if this is a counterexample or an input of the user's own."""
    fatal: bool = field(default=False, compare=False)
    """The child died on it, or had to be killed."""
    spans: tuple[int, ...] = field(default=(), compare=False)
    """Where the fixture code did this work; the last is the check itself, or -1 outside one."""
    lines: frozenset[int] = field(default=frozenset(), compare=False)

    @property
    def passed(self) -> bool:
        return self.status is Outcome.PASSED

    @property
    def fails(self) -> bool:
        """A skipped fixture neither passes nor fails."""
        return self.status not in (Outcome.PASSED, Outcome.SKIPPED)

    @property
    def look(self) -> tuple[str, ...]:
        """What it gave, without the memory addresses that differ from one run to the next."""
        parts = (self.input, self.expected, self.actual, self.error and self.error.message)
        return (self.label, self.status, *(without_addresses(part or "") for part in parts))

    @classmethod
    def from_event(cls, row: dict[str, Any], variant: int, index: int) -> Self:
        texts = {key: row.get(key) for key in ("input", "expected", "actual", "difference")}
        return cls(
            variant,
            index,
            row["label"],
            Outcome(row["status"]),
            error=Failure(**row["error"]) if row.get("error") else None,
            output=row.get("output", ""),
            arguments=row.get("arguments"),
            fatal=row.get("fatal", False),
            spans=tuple(row.get("spans", ())),
            lines=frozenset(row.get("lines", ())),
            **texts,
        )


@dataclass(frozen=True)
class Probing:
    status: ProbeStatus = ProbeStatus.NOT_RUN
    count: int = 0
    counterexample: Fixture | None = None
    lines: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Report:
    solution: Solution
    fixtures: tuple[Fixture, ...] = ()
    error: Failure | None = None
    probing: Probing = Probing()
    output: str = ""
    """Printed while the file loaded."""
    lines: frozenset[int] = frozenset()
    """Run while the file loaded, if lines were recorded."""

    @property
    def fixtures_only(self) -> bool:
        return self.probing.status is ProbeStatus.UNAVAILABLE

    @property
    def verdict(self) -> Verdict | None:
        """None while every fixture passes and the probes are still to come."""
        if self.error:
            return Verdict.ERROR
        if not self.fixtures or not all(fixture.passed for fixture in self.fixtures):
            return Verdict.FAILING
        if self.probing.status is ProbeStatus.NOT_RUN:
            return None
        return Verdict.INCOMPLETE if self.probing.counterexample else Verdict.SOLVED
