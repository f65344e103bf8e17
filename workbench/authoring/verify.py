"""Proves a case sound, or says exactly how it is not."""

import os
import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from workbench.authoring.mutants import Mutant, mutants_of
from workbench.errors import CaseError
from workbench.judge import limits
from workbench.judge.fixtures import FixtureRun
from workbench.judge.inspection import body_lines
from workbench.judge.judge import Judge
from workbench.judge.report import Report, Solution
from workbench.judge.sandbox import Sandbox
from workbench.judge.soundness import disagreements
from workbench.library.case import VARIANTS, Case, Origin


@dataclass
class Proof:
    case: str
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    probes: int = 0
    probe_only: bool = False
    """The attempt passes every fixture, and only a probe exposes it."""
    mutants: int = 0
    survivors: list[Mutant] = field(default_factory=list)


def verify_all(cases: Iterable[Case], *, mutants: bool) -> Iterator[Proof]:
    """Proofs as they finish, with a case on each core."""
    cores = os.cpu_count() or 1
    idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
    sandboxes = [Sandbox(preload=True) for _ in range(cores)]
    for sandbox in sandboxes:
        idle.put(sandbox)

    def one(case: Case) -> Proof:
        sandbox = idle.get()
        try:
            return verify(case, sandbox, mutants=mutants)
        finally:
            idle.put(sandbox)

    pool = ThreadPoolExecutor(cores)  # the work is done in child processes
    try:
        for future in as_completed([pool.submit(one, case) for case in cases]):
            yield future.result()
    finally:
        for sandbox in sandboxes:
            sandbox.close()
        pool.shutdown(cancel_futures=True)


def verify(case: Case, sandbox: Sandbox, *, mutants: bool = False) -> Proof:
    proof = Proof(case.id)
    try:
        with Judge(case, sandbox) as judge:
            if case.origin is Origin.IMPORTED:
                _compare_with_records(judge, proof)
            else:
                _prove(judge, proof)
                if mutants and not proof.problems:
                    _mutate(judge, proof)
    except CaseError as error:
        proof.problems.append(
            str(error.__cause__ if isinstance(error.__cause__, CaseError) else error)
        )
    return proof


def _prove(judge: Judge, proof: Proof) -> None:
    code = judge.case.code
    judge.prepare()
    starter = _twice(judge, proof, "broken.py", code.starter)
    attempt = _twice(judge, proof, "attempt.py", code.attempt or "")
    repair = _twice(judge, proof, "repair.py", code.repair or "")
    probes = judge.probes()
    proof.probes = len(probes)
    if len(probes) < limits.PROBES:
        proof.notes.append(f"probes.py gives only {len(probes)} distinct inputs")
    if proof.problems:
        return
    for n in VARIANTS:
        if all(fixture.passed for fixture in starter.fixtures if fixture.variant == n):
            proof.problems.append(f"broken.py passes every fixture for N = {n}")
    proof.probe_only = attempt.verdict is None
    for name, report in (("broken.py", starter), ("attempt.py", attempt), ("repair.py", repair)):
        first, again = (judge.replay(report.solution, probes) for _ in range(2))
        if name == "repair.py" and (found := first.counterexample or again.counterexample):
            where = found.input
            proof.problems.append(f"repair.py is too slow, or disagrees with itself, on {where}")
            return  # a replay that stops early says nothing about the lines that it reaches
        if first != again:
            proof.problems.append(f"{name} does not give the same result twice on the probes")
        if name != "repair.py" and not first.counterexample:
            solved = ", so it counts as solved" if report.verdict is None else ""
            proof.problems.append(f"no probe exposes {name}{solved}")
    traced = judge.run_fixtures(repair.solution, lines=True)
    reached = traced.lines.union(*(fixture.lines for fixture in traced.fixtures))
    reached |= judge.replay(repair.solution, probes, lines=True).lines
    if missed := sorted(body_lines(repair.solution.source) - reached):
        lines = ", ".join(map(str, missed))
        proof.problems.append(f"no fixture or probe reaches line {lines} of repair.py")


def _twice(judge: Judge, proof: Proof, name: str, source: str) -> Report:
    first, again = (judge.run_fixtures(Solution(source.encode(), name)) for _ in range(2))
    if first.error:
        proof.problems.append(f"{name} does not load: {first.error.message}")
    elif _results(first) != _results(again):
        proof.problems.append(f"{name} does not give the same results twice")
    return first


def _results(report: Report) -> list[tuple[object, ...]]:
    return [fixture.look for fixture in report.fixtures]


def _mutate(judge: Judge, proof: Proof) -> None:
    code, probes = judge.case.code, judge.probes()
    for mutant in mutants_of(code.repair or ""):
        proof.mutants += 1
        solution = Solution(mutant.source.encode())
        # Probes first: they stop at the first disagreement, and catch nearly every mutant.
        if judge.replay(solution, probes).counterexample:
            continue
        if FixtureRun(judge.sandbox, code, solution, judge.timeout).run().verdict is None:
            proof.survivors.append(mutant)


def _compare_with_records(judge: Judge, proof: Proof) -> None:
    case = judge.case
    for name, source, recorded in (
        ("the broken program", case.code.starter, case.recorded_starter),
        ("the unsuccessful fix", case.code.attempt, case.recorded_attempt),
    ):
        if source is None:
            proof.notes.append(f"{name} is not available")
            continue
        report = judge.run_fixtures(Solution(source.encode()))
        if report.error:
            proof.problems.append(f"{name} does not load: {report.error.message}")
        elif recorded:
            proof.problems += [f"{name}: {line}" for line in disagreements(report, recorded)]
        else:
            proof.notes.append(f"{name} ran, but has no recorded results to compare with")
            if all(fixture.passed for fixture in report.fixtures):
                proof.problems.append(f"{name} passes every fixture")
