"""What the bench knows of a solution as updates arrive: its rows, and what just changed."""

from dataclasses import dataclass
from enum import StrEnum

from workbench.model.report import Outcome, Report, Target
from workbench.model.rows import Key, Row, rows_of
from workbench.model.snapshot import Snapshot
from workbench.practice.live import Blocked, Checked, Examined, Saved, Update

COUNTEREXAMPLE: Key = (0, "counterexample", 0)


class Change(StrEnum):
    BROKE = "just broke"
    FIXED = "just fixed"


@dataclass
class BenchState:
    solution: Snapshot | None = None
    """The file's present text."""
    report: Report | None = None
    """The latest, which may be for an earlier text."""
    loaded: Report | None = None
    """The latest whose file loaded; the rows are its rows."""
    seconds: float = 0.0
    blocked: str = ""
    unsaved: bool = False
    """The in-place editor shows other text than the file holds."""
    examined: Examined = Examined()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        self.rows: list[Row] = []
        self._before: dict[Key, Outcome] = {}

    @property
    def current(self) -> Report | None:
        """The report on the file's present text, once there is one."""
        fresh = self.report and self.report.solution is self.solution
        return self.report if fresh and not (self.blocked or self.unsaved) else None

    @property
    def stale(self) -> bool:
        return self.loaded is not self.current

    def apply(self, update: Update) -> None:
        match update:
            case Saved(solution):
                self.solution, self.blocked = solution, ""
                self.examined = Examined()
            case Blocked(message):
                self.blocked = message
            case Checked(report, seconds):
                self.report, self.seconds = report, seconds
                if not report.error:
                    if self.loaded and self.loaded.solution is not report.solution:
                        self._before = {k: r.result.status for r in self.rows for k in r.keys}
                    self.loaded = report
                    self._list()
            case Examined():
                self.examined = update
                self._list()

    def forget(self) -> None:
        """After a reset, nothing counts as just broken."""
        self.loaded, self.rows, self._before = None, [], {}

    def change(self, row: Row) -> Change | None:
        before = {self._before.get(key) for key in row.keys} - {None, Outcome.SKIPPED}
        if row.result.passed:
            return Change.FIXED if before - {Outcome.PASSED} else None
        broke = Outcome.PASSED in before and row.result.status is not Outcome.SKIPPED
        return Change.BROKE if broke else None

    def position(self, key: Key | None) -> int | None:
        return next((i for i, row in enumerate(self.rows) if key in row.keys), None)

    def worth_selecting(self, chosen: Key | None) -> int:
        """Stay on the chosen row unless there is news elsewhere and none left here."""
        failing = [i for i, row in enumerate(self.rows) if row.result.fails]
        news = [
            i for i in failing if self.change(self.rows[i]) or COUNTEREXAMPLE in self.rows[i].keys
        ]
        here = self.position(chosen)
        if here is not None and (here in failing or not (news or self.change(self.rows[here]))):
            return here
        return next(iter(news or failing), here or 0)

    def target(self, key: Key | None) -> Target | None:
        """The fixture under `key`, for a trace or pdb, if it is of the file's present text."""
        if not self.loaded or self.stale or (position := self.position(key)) is None:
            return None
        return Target(self.loaded.solution, self.rows[position].result, self.loaded.fixtures)

    def _list(self) -> None:
        if self.loaded:
            found = self.loaded.probing.counterexample
            self.rows = [Row(found, (COUNTEREXAMPLE,))] if found else []
            self.rows += rows_of(self.loaded.fixtures)
            self.rows += [Row(t, ((0, t.arguments or "", 0),)) for t in self.examined.trials]
