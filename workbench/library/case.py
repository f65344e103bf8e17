"""What a case is, wherever it came from."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from workbench.text import unwrap

VARIANTS = (1, 2, 3, 4, 5)
ID_RULE = "an id is up to 16 letters, a hyphen and up to 16 digits, such as WB-001"

_ID = re.compile(r"[A-Za-z]{1,16}-[0-9]{1,16}")


def parse_id(text: str) -> str | None:
    """The id in its stored, upper-case form, or None. An id becomes a file name."""
    return text.upper() if _ID.fullmatch(text) else None


class Origin(StrEnum):
    BUNDLED = "bundled"
    OWN = "own"
    IMPORTED = "imported"


@dataclass(frozen=True)
class Summary:
    """Enough of a case to list it. It holds no spoiler of ours."""

    id: str
    title: str
    category: str
    difficulty: int | None
    origin: Origin


@dataclass(frozen=True)
class Code:
    """The programs of a case, in the form that the judge runs."""

    starter: str
    checks: str
    shared: frozenset[str] = frozenset()
    """Global names, besides `solve`, that the fixture code and the solution hold in common."""
    attempt: str | None = None
    repair: str | None = None
    probes: str | None = None
    python: tuple[int, int] | None = None
    """The version that an imported program was published for."""

    @cached_property
    def digest(self) -> str:
        """Changes whenever a verdict could."""
        parts = (self.checks, sorted(self.shared), self.repair, self.probes)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Recorded:
    """A result that the archive published for N = 1. Values are `repr`s of their JSON form."""

    label: str
    actual: str
    expected: str
    passed: bool


@dataclass(frozen=True, kw_only=True)
class Case(Summary):
    contract: str
    why: str = ""
    scope: str = ""
    credit: str = ""
    hints: tuple[str, ...] = ()
    root_cause: str = ""
    failed_approach: str = ""
    fault: str = ""
    group: str = ""
    recorded_starter: tuple[Recorded, ...] = ()
    recorded_attempt: tuple[Recorded, ...] = ()
    load_code: Callable[[], Code] = field(compare=False, repr=False)

    @cached_property
    def code(self) -> Code:
        """Read, or cut apart, on first use. Raises CaseError if that cannot be done."""
        return self.load_code()

    def flowing(self, prose: str) -> str:
        """One of this case's texts with a line for each paragraph, ready to be wrapped."""
        return prose if self.origin is Origin.IMPORTED else unwrap(prose)
