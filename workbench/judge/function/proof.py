"""Proves a function case sound, or says exactly how it is not."""

from workbench.judge.body_lines import body_lines
from workbench.judge.function.code import VARIANTS
from workbench.judge.function.probes import Probes
from workbench.judge.harness import Harness, Proof
from workbench.model import limits
from workbench.model.report import Report
from workbench.model.snapshot import Snapshot
from workbench.sandbox.child.observer import LINES


def prove(harness: Harness, probes: Probes, proof: Proof) -> None:
    code = harness.code
    assert code.attempt and code.repair
    probes.prepare()
    harness.require_sound()
    starter = _twice(harness, proof, "broken.py", code.starter)
    attempt = _twice(harness, proof, "attempt.py", code.attempt)
    repair = _twice(harness, proof, "repair.py", code.repair)
    every = probes.all()
    proof.probes = len(every)
    if len(every) < limits.PROBES:
        proof.notes.append(f"probes.py gives only {len(every)} distinct inputs")
    if proof.problems:
        return
    for n in VARIANTS:
        if all(fixture.passed for fixture in starter.fixtures if fixture.variant == n):
            proof.problems.append(f"broken.py passes every fixture for N = {n}")
    proof.probe_only = attempt.verdict is None
    for name, report in (("broken.py", starter), ("attempt.py", attempt), ("repair.py", repair)):
        first, again = (probes.replay(report.solution, every) for _ in range(2))
        if name == "repair.py" and (found := first.counterexample or again.counterexample):
            where = found.input
            proof.problems.append(f"repair.py is too slow, or disagrees with itself, on {where}")
            return  # a replay that stops early says nothing about the lines that it reaches
        if first != again:
            proof.problems.append(f"{name} does not give the same result twice on the probes")
        if name != "repair.py" and not first.counterexample:
            solved = ", so it counts as solved" if report.verdict is None else ""
            proof.problems.append(f"no probe exposes {name}{solved}")
    traced = harness.run(code.repair, LINES)
    reached = traced.lines.union(*(fixture.lines for fixture in traced.fixtures))
    reached |= probes.replay(code.repair, every, LINES).lines
    if missed := sorted(body_lines(code.repair) - reached):
        lines = ", ".join(str(at.line) for at in missed)
        proof.problems.append(f"no fixture or probe reaches line {lines} of repair.py")


def _twice(harness: Harness, proof: Proof, name: str, program: Snapshot) -> Report:
    first, again = (harness.run(program) for _ in range(2))
    if first.error:
        proof.problems.append(f"{name} does not load: {first.error.message}")
    elif [f.look for f in first.fixtures] != [f.look for f in again.fixtures]:
        proof.problems.append(f"{name} does not give the same results twice")
    return first
