"""Runs one check again, in pdb."""

from workbench.judge.harness import Harness
from workbench.model.report import Target
from workbench.sandbox.processes import run_on_terminal


def stop_in_pdb(harness: Harness, target: Target) -> None:
    """Give the terminal to pdb until the user leaves it. Call it from the main thread."""
    from workbench.debugger.child.prompt import Debugging  # pdb takes 20 ms to import

    run_on_terminal(harness.rerun(target, Debugging).job)
