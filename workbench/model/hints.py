"""The steps in which help is given, from a nudge to the repair."""

from dataclasses import dataclass

from workbench.model.case import Case
from workbench.model.snapshot import Snapshot

ROOT_CAUSE, ATTEMPT, REPAIR = "root-cause", "attempt", "repair"
HIDDEN_TEST = "hidden-test"


@dataclass(frozen=True)
class HelpStep:
    name: str
    """As progress.toml records it."""
    title: str
    text: str = ""
    code: Snapshot | None = None


def help_steps(case: Case) -> list[HelpStep]:
    steps = [
        HelpStep(f"hint-{number}", f"Hint {number}", case.flowing(hint))
        for number, hint in enumerate(case.hints, start=1)
    ]
    if case.root_cause:
        steps.append(HelpStep(ROOT_CAUSE, "Root cause", case.flowing(case.root_cause)))
    if case.failed_approach or case.code.attempt:
        text = case.flowing(case.failed_approach)
        steps.append(HelpStep(ATTEMPT, "The unsuccessful fix", text, case.code.attempt))
    if case.code.repair:
        steps.append(HelpStep(REPAIR, "Our repair", code=case.code.repair))
    return steps
