"""Judges everyone's solutions afresh, against the reporter's copy of each case."""

import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

from workbench.errors import CaseError, WorkbenchError
from workbench.judge.judge import Judge
from workbench.library.kinds import judge_for
from workbench.model.case import Case
from workbench.model.report import Verdict
from workbench.sandbox.sandbox import Sandbox
from workbench.sharing.handed_in import HandedIn
from workbench.workspace.progress import Entry, Status


@dataclass(frozen=True)
class Grade:
    """One person on one case. Only the verdict is ours: the rest is what their files say."""

    workspace: str
    case: str
    status: Status
    verdict: Verdict | None
    help_taken: tuple[str, ...]
    sittings: int
    seconds: int
    problem: str | None
    """Why a solution that is there has no verdict."""
    partial: bool = False
    """Some of the work was done unseen, so it took longer than `seconds`."""


def grade_all(
    people: Sequence[HandedIn], cases: Sequence[Case], timeout: float, advance: Callable[[], None]
) -> list[Grade]:
    """By person, and then by case. `advance` is called, on this thread, as each is done."""
    waiting = _Waiting(people, cases)
    done: queue.SimpleQueue[Grade | BaseException] = queue.SimpleQueue()

    def work(sandbox: Sandbox) -> None:
        try:
            while case := waiting.next_case():
                for grade in _grade_case(case, waiting.people_for(case), sandbox, timeout):
                    done.put(grade)
        except BaseException as error:
            done.put(error)

    cores, grades = os.cpu_count() or 1, {}
    # The work is done in child processes. Closing the sandboxes ends the threads.
    with ThreadPoolExecutor(cores) as pool, ExitStack() as sandboxes:
        for _ in range(cores):
            pool.submit(work, sandboxes.enter_context(Sandbox(many_jobs=True)))
        for _ in range(len(people) * len(cases)):
            if isinstance(grade := done.get(), BaseException):
                raise grade
            grades[grade.workspace, grade.case] = grade
            advance()
    return [grades[person.name, case.id] for person in people for case in cases]


class _Waiting:
    """A thread keeps to one case, whose probes it has loaded, and joins another's at the end."""

    def __init__(self, people: Sequence[HandedIn], cases: Sequence[Case]) -> None:
        self._cases, self._lock = list(cases), threading.Lock()
        self._people = {case.id: list(reversed(people)) for case in cases}

    def next_case(self) -> Case | None:
        with self._lock:
            left = [case for case in self._cases if self._people[case.id]]
            self._cases = left[1:] + left[:1]
            return left[0] if left else None

    def people_for(self, case: Case) -> Iterator[HandedIn]:
        while True:
            try:
                person = self._people[case.id].pop()
            except IndexError:
                return
            yield person


def _grade_case(
    case: Case, people: Iterator[HandedIn], sandbox: Sandbox, timeout: float
) -> Iterator[Grade]:
    judge: Judge | None = None
    with ExitStack() as stack:
        for person in people:
            solution = verdict = problem = None
            try:
                if solution := person.solution(case):
                    judge = judge or stack.enter_context(judge_for(case, sandbox, timeout))
                    # The stages after the verdict only make a counterexample smaller.
                    verdict = next(r.verdict for r in judge.stages(solution) if r.verdict)
            except CaseError as error:
                problem = str(error).replace("in your solution", "in a solution")
            except WorkbenchError as error:
                problem = f"{person.name}, {case.id}: {error}"
            entry = person.entries.get(case.id, Entry(Status.STARTED if solution else Status.NEW))
            sittings = [sitting for sitting in person.sittings if sitting.case == case.id]
            seconds = round(sum(sitting.seconds for sitting in sittings))
            told, partial = (
                (entry.help_taken, len(sittings), seconds),
                any(s.partial for s in sittings),
            )
            yield Grade(person.name, case.id, entry.status, verdict, *told, problem, partial)
