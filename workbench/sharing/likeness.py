"""Tells a revision of a case from a different case under the same id."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from workbench.errors import CaseError
from workbench.model.case import Case
from workbench.model.snapshot import Snapshot


class Likeness(NamedTuple):
    """Hashes that layout and comments do not change."""

    title: str
    contract: str
    starter: str
    repair: str
    """Of a project, this and `starter` cover only the lines in which the two differ."""

    @classmethod
    def of(cls, case: Case) -> Self:
        if case.is_published:  # each form words it differently, and none has a repair
            program = [case.title]
            with suppress(CaseError):
                program = _lines(case.code.starter, None)
            return cls("", "", _hash(program), "")
        code = case.load_code()  # not kept, as a pack may have hundreds of projects
        starter, repair = _lines(code.starter, code.repair), _lines(code.repair, code.starter)
        if code.starter.is_folder:
            both = set(starter) & set(repair)
            starter, repair = ([t for t in side if t not in both] for side in (starter, repair))
        return cls(*map(_hash, (case.title.split(), case.contract.split(), starter, repair)))

    @property
    def key(self) -> str:
        return _hash(self)

    def may_become(self, other: "Likeness") -> bool:
        """A revision keeps the starter or the repair, and one more of the four."""
        same = [bool(ours) and ours == theirs for ours, theirs in zip(self, other, strict=True)]
        return self == other or (any(same[2:]) and sum(same) >= 2)


def is_same(ours: Case, theirs: Case, *, revised: bool = False) -> bool:
    """Whether the two ask for the same and judge alike, or else one is the other `revised`."""
    try:
        if revised:
            return Likeness.of(ours).may_become(Likeness.of(theirs))
        if Likeness.of(ours) != Likeness.of(theirs):
            return False
        return ours.is_published or ours.load_code().digest == theirs.load_code().digest
    except CaseError:
        return False


def _lines(program: Snapshot | None, other: Snapshot | None) -> list[str]:
    """Those of its files that differ from the other's."""
    files = program.changed_from(other or Snapshot({})) if program else []
    lines = ((n, line.strip()) for n in files if program for line in program.text(n).split("\n"))
    return [f"{name}:{line}" for name, line in lines if line and not line.startswith("#")]


def _hash(parts: Iterable[str]) -> str:
    """Empty for nothing, so that two absences are no likeness."""
    listed = list(parts)
    return hashlib.sha256(ascii(listed).encode()).hexdigest()[:12] if listed else ""
