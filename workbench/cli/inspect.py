"""`trace` and `debug`."""

import difflib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import click

from workbench.cli.options import (
    case_argument,
    file_option,
    json_option,
    solution_in,
    timeout,
    timeout_option,
    work_on,
    workspace_option,
)
from workbench.cli.output import say, say_json
from workbench.cli.reports import fixture_json
from workbench.debugger import trace as tracing
from workbench.debugger.trace import Trace
from workbench.errors import WorkbenchError
from workbench.judge.harness import Harness
from workbench.library.kinds import judge_for
from workbench.model.report import Result, Target, reproduces
from workbench.present.folding import fold
from workbench.present.trace_wording import trace_ending
from workbench.sandbox.sandbox import Sandbox
from workbench.text import one_line


def _choosing_a_fixture(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        workspace_option,
        timeout_option,
        file_option,
        click.option("--counterexample", is_flag=True, help="The counterexample, for LABEL."),
        click.option("--index", type=int, metavar="I", help="Which fixture, if labels repeat."),
        click.option(
            "--variant", type=click.IntRange(1, 5), default=1, metavar="N", help="1 to 5."
        ),
        click.argument("label", required=False),
        case_argument,
    ):
        command = decorate(command)
    return command


@click.command()
@_choosing_a_fixture
@json_option
def trace(as_json: bool, **choice: Any) -> None:
    """Print each line that a fixture runs, with the locals."""
    with _chosen(**choice) as (harness, target):
        result = tracing.trace(harness, target)
    if not as_json:
        _say_trace(target, result)
        return
    keys = ("line", "function", "locals", "depth", "printed")
    steps = [
        {key: getattr(s, key) for key in keys} | {"file": result.solution.name_of(s.file)}
        for s in result.steps
        if s.kind == "line"
    ]
    fixture = fixture_json(result.result, result.solution) if result.result else None
    say_json({"steps": steps, "truncated": result.truncated, "result": fixture})


@click.command()
@_choosing_a_fixture
def debug(**choice: Any) -> None:
    """Open pdb at the top of solve, on a fixture."""
    with _chosen(**choice) as (harness, target):
        tracing.debug(harness, target)


@contextmanager
def _chosen(
    case_id: str,
    label: str | None,
    variant: int,
    index: int | None,
    counterexample: bool,
    file: Path | None,
) -> Iterator[tuple[Harness, Target]]:
    if counterexample == (label is not None or index is not None):
        raise click.UsageError("Give either a fixture's label or --counterexample.")
    work = work_on(case_id)
    solution = solution_in(file, work.case) if file else work.solution() or work.starter()
    with Sandbox() as sandbox, judge_for(work.case, sandbox, timeout()) as judge:
        harness = judge.harness
        if counterexample:
            kept = [] if file else work.counterexamples()
            target = harness.locate_counterexample(solution, kept)
            if target.result.secret and not (
                work.entry.sees_hidden or reproduces(harness.trials(solution, ()))
            ):
                raise WorkbenchError(
                    "That test is hidden until one of yours reproduces the bug. "
                    "`check --reveal` shows it, and counts as help."
                )
            yield harness, target
        else:
            fixtures = harness.locate(solution, variant)
            yield harness, Target(solution, _choose(fixtures, label, index, variant), fixtures)


def _choose(fixtures: tuple[Result, ...], label: str | None, index: int | None, n: int) -> Result:
    labelled = [f for f in fixtures if label in (None, f.label, f.label.rpartition("::")[2])]
    if not labelled:
        labels = list(dict.fromkeys(f.label for f in fixtures))
        near = difflib.get_close_matches(label or "", labels) or labels[:12]
        raise WorkbenchError(f"N = {n} has no fixture {label!r}. Try {', '.join(map(repr, near))}.")
    if index is None:
        return next((f for f in labelled if not f.passed), labelled[0])
    for fixture in labelled:
        if fixture.index == index:
            return fixture
    indexes = ", ".join(str(f.index) for f in labelled[:12])
    raise WorkbenchError(f"No such fixture has the index {index} for N = {n}. Try {indexes}.")


def _say_trace(target: Target, result: Trace) -> None:
    say(fold(target.result.input) or target.result.label, bold=True)
    text, file = cache(lambda name: result.solution.text(name).split("\n")), ""
    for step, changed in zip(result.steps, result.changes(), strict=True):
        indent = " " * 6 + "  " * min(step.depth - 1, 10)
        for printed in step.printed.splitlines():
            say(f"{indent}  printed: {printed}")
        for name in changed:
            say(f"{indent}  {name} = {one_line(step.locals[name])}", "cyan")
        if file != (file := step.file):
            say(file, bold=True)
        if step.kind == "line":
            lines = text(file)
            say(f"{step.line:>4}{indent[4:]}{''.join(lines[step.line - 1 : step.line]).strip()}")
        else:
            verb = "returns" if step.kind == "return" else "raises"
            say(f"{indent}  {step.function} {verb} {step.outcome}", "yellow")
    say(trace_ending(result), bold=True)
