"""Runs one check again, to record its steps or to stop in pdb."""

from dataclasses import dataclass, replace

from workbench.debugger.child.tracer import Cut, Step, Tracer
from workbench.judge.harness import Harness, unloadable
from workbench.model.report import Outcome, Result, Target
from workbench.model.snapshot import Snapshot
from workbench.sandbox.processes import run_on_terminal
from workbench.sandbox.protocol import Judged, Lost, NotLoaded


@dataclass(frozen=True)
class Trace:
    solution: Snapshot
    steps: tuple[Step, ...]
    truncated: bool
    result: Result | None
    """None if the trace was cut first."""

    def changes(self) -> list[list[str]]:
        """For each step, the locals that are new or different since its frame's last step."""
        frames: dict[tuple[int, str], dict[str, str]] = {}
        changes = []
        for step in self.steps:
            before = frames.pop((step.depth, step.function), {})
            changes.append(
                [name for name, value in step.locals.items() if before.get(name) != value]
            )
            if step.kind != "return":
                frames[step.depth, step.function] = step.locals
        return changes


def trace(harness: Harness, target: Target) -> Trace:
    (job, spans, solution), chosen = harness.rerun(target, Tracer), target.result
    steps, result = [], None
    with harness.sandbox.run(job) as events:
        for event in events:
            match event:
                case Step():
                    steps.append(event)
                case Cut():
                    return Trace(solution, tuple(steps), True, None)
                case NotLoaded(error):
                    raise unloadable(error)
                case Judged() if event.result.spans[-1] in spans:
                    result = event.result
                    break
                case Lost():
                    result = event.result("", harness.timeout)
    if result is None:
        return Trace(solution, tuple(steps), False, None)
    same = {key: getattr(chosen, key) for key in ("label", "role", "variant", "index", "arguments")}
    return Trace(solution, tuple(steps), result.status is Outcome.TIMEOUT, replace(result, **same))


def debug(harness: Harness, target: Target) -> None:
    """Give the terminal to pdb until the user leaves it. Call it from the main thread."""
    from workbench.debugger.child.prompt import Debugging  # pdb takes 20 ms to import

    run_on_terminal(harness.rerun(target, Debugging).job)
