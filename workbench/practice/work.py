"""The user's work on one case. Every change to a solution file goes through here."""

from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files import refuse_read_only, write_whole
from workbench.judge import limits
from workbench.judge.judge import Judge
from workbench.judge.report import Report, Solution
from workbench.library.case import Case
from workbench.practice.conflicts import copy_warnings
from workbench.practice.hints import ATTEMPT, help_steps
from workbench.practice.history import History, digest
from workbench.practice.inputs import Inputs
from workbench.practice.progress import Entry
from workbench.practice.solution_file import fresh, read_source
from workbench.practice.workspace import Workspace


class Work:
    def __init__(self, workspace: Workspace, case: Case) -> None:
        self.workspace, self.case = workspace, case
        self.path = workspace.solution_path(case.id)
        self.history = History(workspace.history_folder(case.id))
        self.inputs = Inputs(workspace.history_folder(case.id), lambda text: workspace.warn(text))
        self._progress = workspace.progress

    @property
    def entry(self) -> Entry:
        return self._progress.entry(self.case.id)

    def solution(self) -> Solution | None:
        source = read_source(self.path)
        return None if source is None else Solution(source, str(self.path))

    def starter(self) -> Solution:
        return Solution(fresh(self.case, self.case.code.starter), str(self.path))

    def start(self) -> None:
        """Create the solution file, unless it exists."""
        source = self.starter().source
        self._refuse_newer_progress()
        self._mention_copies()
        if self.solution():
            self._progress.start(self.case.id)
        else:
            write_whole(self.path, source, replace=False)
            self._progress.start_again(self.case.id)
            self.workspace.settings.set("last_case", self.case.id)

    def reset(self, *, to_attempt: bool = False) -> Path | None:
        """Returns where the old text was kept, if there was any."""
        program = self.case.code.attempt if to_attempt else self.case.code.starter
        if program is None:
            raise WorkbenchError(f"{self.case.id} has no unsuccessful fix to start from.")
        self._refuse_newer_progress()
        refuse_read_only(self.path)
        # The solution changes last: a reset that fails leaves it as it was, and a spoiler is
        # never handed over without being counted.
        self._keep_present(keep=True)
        self._progress.start_again(self.case.id)
        if to_attempt:
            self._progress.take_help(self.case.id, [ATTEMPT])
        return self.replace(fresh(self.case, program))

    def replace(self, source: bytes, *, keep: bool = True) -> Path | None:
        """Write the solution, after the old text is safe in the history. Returns where that is."""
        refuse_read_only(self.path)
        kept = self._keep_present(keep=keep)
        write_whole(self.path, source)
        return kept

    def reveal(self, shown: int) -> None:
        """The hint panel now shows this many steps."""
        names = [step.name for step in help_steps(self.case)[:shown]]
        self._progress.take_help(self.case.id, names, shown)

    def take_help(self, *names: str) -> None:
        """Count steps that were seen outside the hint panel."""
        self._progress.take_help(self.case.id, names)

    def counterexamples(self) -> list[str]:
        code = self.case.code
        return self.inputs.counterexamples(code.digest) if code.probes else []

    def check(self, judge: Judge) -> tuple[Report, WorkbenchError | None]:
        """The verdict, and why it could not be recorded: a full disk does not cost the verdict.

        With no file, judge the starter and record nothing.
        """
        self._refuse_newer_progress()
        self._mention_copies()
        if (solution := self.solution()) is None:
            return judge.check(self.starter()), None
        report = judge.check(solution, self.counterexamples())
        try:
            self.record(report, asked=True)
            self.keep_counterexample(report)
        except WorkbenchError as error:
            return report, error
        return report, None

    def record(self, report: Report, *, asked: bool = False) -> None:
        """Unless the check was `asked` for, a result that is already stored changes no file."""
        assert report.verdict is not None
        result = (digest(report.solution.source), report.verdict)
        repeat = not asked and any((v.digest, v.verdict) == result for v in self.history.versions())
        self._progress.record(self.case.id, report.verdict, repeat)
        if len(report.solution.source) <= limits.SOLUTION_BYTES:
            self.history.add(report.solution.source, report)

    def keep_counterexample(self, report: Report) -> None:
        if (found := report.probing.counterexample) and found.arguments:
            self.inputs.add_counterexample(self.case.code.digest, found.arguments)

    def _keep_present(self, *, keep: bool) -> Path | None:
        old = read_source(self.path, whole=True)
        return None if old is None else self.history.add(old, keep=keep)

    def _mention_copies(self) -> None:
        for warning in copy_warnings(self.path):
            self.workspace.warn(warning)

    def _refuse_newer_progress(self) -> None:
        """Reading raises for a newer format, so it is done before anything changes."""
        self._progress.entry(self.case.id)
