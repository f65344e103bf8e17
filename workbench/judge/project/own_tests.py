"""Runs the tests that the user added, and marks each by what it makes of our three programs."""

from dataclasses import replace

from workbench.judge.project.code import ProjectCode
from workbench.judge.project.layout import is_for_testing, is_test_module, with_tests_of
from workbench.judge.project.protocol import RunTests
from workbench.judge.project.runs import Runs
from workbench.model.report import Mark, Outcome, Result, Role
from workbench.model.snapshot import Snapshot
from workbench.sandbox.child.observer import Watch


class OwnTests:
    def __init__(self, code: ProjectCode, runs: Runs) -> None:
        self._code, self._runs = code, runs
        self._known: dict[str, tuple[str, dict[str, Result]]] = {}

    def job(self, solution: Snapshot) -> RunTests:
        """The user's whole folder, as plain pytest would run it, without the case's tests."""
        changed = (n for n in solution.changed_from(self._code.starter) if n in solution.files)
        return replace(
            self._runs.job(solution),
            lead=(),
            paths=tuple(filter(is_test_module, changed)),
            leave_out=frozenset(self._runs.visible_tests),
        )

    def one(self, solution: Snapshot, label: str) -> tuple[Result, ...]:
        """Its result on the solution alone, if it is one of the user's."""
        job, module = self.job(solution), label.partition("::")[0]
        if module not in job.paths:
            return ()
        return self._runs.finish(replace(job, paths=(module,), only=label)).fixtures

    def run(self, solution: Snapshot, watch: Watch) -> tuple[Result, ...]:
        if not (job := self.job(solution)).paths or not (
            own := self._run(replace(job, watch=watch))
        ):
            return ()
        code = self._code
        starter, repair = (
            self._on("starter", code.starter, job),
            self._on("repair", code.repair, job),
        )
        attempt = self._on("attempt", code.attempt, job) if code.attempt else {}
        marked = []
        for label, result in own.items():
            if label not in repair and label not in starter and "::" not in label:
                continue  # it is the solution that keeps this module from loading
            if label not in repair or repair[label].fails:
                mark = Mark.WRONG
            elif repair[label].passed and _fails(label, starter):
                mark = Mark.REPRODUCES
            else:
                mark = Mark.MISSES
            catches = mark is not Mark.WRONG and bool(attempt) and _fails(label, attempt)
            marked.append(replace(result, role=Role.TRIAL, mark=mark, catches_attempt=catches))
        return tuple(marked)

    def _on(self, name: str, program: Snapshot, job: RunTests) -> dict[str, Result]:
        """Its results are kept until the user's tests, or the files that they added, change."""
        yours = job.project.files
        added = {
            n: yours[n] for n in yours.keys() - self._code.starter.files if not is_for_testing(n)
        }
        project = with_tests_of(Snapshot({**added, **program.files}), job.project)
        if self._known.get(name, ("",))[0] != project.digest:
            self._known[name] = (project.digest, self._run(replace(job, project=project)))
        return self._known[name][1]

    def _run(self, job: RunTests) -> dict[str, Result]:
        report = self._runs.finish(job)
        if error := report.error:
            return {
                name: Result(name, Outcome.ERROR, error=error, at=error.at) for name in job.paths
            }
        return {result.label: result for result in report.fixtures}


def _fails(label: str, results: dict[str, Result]) -> bool:
    """A test that cannot even be collected fails."""
    return label not in results or results[label].fails
