"""What a case is, whatever its kind and wherever it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from workbench.model.report import Result
from workbench.model.snapshot import Snapshot
from workbench.text import unwrap

ID_RULE = "an id is up to 16 letters, a hyphen and up to 16 digits, such as WB-001"

DRILL_PREFIX, DRILLS = "DRILL-", "Drills"
"""How a drill's id begins, and its category."""

_ID = re.compile(r"[A-Za-z]{1,16}-[0-9]{1,16}")


def parse_id(text: str) -> str | None:
    """The id in its stored, upper-case form, or None. An id becomes a file name."""
    return text.upper() if _ID.fullmatch(text) else None


def is_drill(case_id: str) -> bool:
    return case_id.startswith(DRILL_PREFIX)


class Kind(StrEnum):
    FUNCTION = "function"
    PROJECT = "project"


class Origin(StrEnum):
    BUNDLED = "bundled"
    OWN = "own"
    IMPORTED = "imported"
    PACK = "pack"


@dataclass(frozen=True)
class Summary:
    """Enough of a case to list it. It holds no spoiler of ours."""

    id: str
    title: str
    category: str
    difficulty: int | None
    origin: Origin
    kind: Kind = Kind.FUNCTION

    @property
    def is_published(self) -> bool:
        """It is Failure Map's, imported by itself or in a pack. The archive gives no difficulty."""
        return self.difficulty is None


class Tool(StrEnum):
    TICKET = "ticket"
    SEARCH = "search"
    FILES = "files"
    TEST = "test"
    TRACEBACK = "traceback"
    LINES = "lines"
    TRACE = "trace"
    WHY = "why"
    PDB = "pdb"


class Clue(NamedTuple):
    """One step of a worked investigation."""

    question: str
    tool: Tool
    shows: str


@dataclass(frozen=True, kw_only=True)
class Code:
    """The programs of a case. Each kind of case adds what it is judged by."""

    starter: Snapshot
    attempt: Snapshot | None = None
    repair: Snapshot | None = None

    @property
    def digest(self) -> str:
        """Changes whenever a counterexample could. Empty for code that can have none."""
        return ""


@dataclass(frozen=True, kw_only=True)
class Case(Summary):
    contract: str
    """For a project, its ticket."""
    why: str = ""
    scope: str = ""
    credit: str = ""
    hints: tuple[str, ...] = ()
    root_cause: str = ""
    failed_approach: str = ""
    fault: str = ""
    group: str = ""
    investigation: tuple[Clue, ...] = ()
    recorded: tuple[Result, ...] = ()
    """The starter's results as they were published, to show without running it."""
    load_code: Callable[[], Code] = field(compare=False, repr=False)

    @cached_property
    def code(self) -> Code:
        """Read on first use. Raises CaseError if that cannot be done."""
        return self.load_code()

    def flowing(self, prose: str) -> str:
        """One of this case's texts with a line for each paragraph, ready to be wrapped."""
        return prose if self.is_published else unwrap(prose)
