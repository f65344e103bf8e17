"""`check`."""

from pathlib import Path

import click

from workbench.cli import reports
from workbench.cli.options import (
    complete_id,
    file_option,
    json_option,
    solution_in,
    timeout,
    timeout_option,
    work_on,
    workspace,
    workspace_option,
)
from workbench.cli.output import say, say_json, warn
from workbench.errors import CaseError
from workbench.judge.attempt import Attempt
from workbench.judge.judge import Judge
from workbench.judge.report import Verdict
from workbench.judge.sandbox import Sandbox


@click.command()
@click.argument("case_id", metavar="[ID]", required=False, shell_complete=complete_id)
@click.option("--all", "every", is_flag=True, help="Check every solution file that exists.")
@file_option
@json_option
@timeout_option
@workspace_option
def check(case_id: str | None, every: bool, file: Path | None, as_json: bool) -> None:
    """Judge a solution, and record the result."""
    if every == (case_id is not None) or (every and file):
        raise click.UsageError("Give either a case's id or --all. --file needs an id.")
    with Sandbox() as sandbox:
        sandbox.warm()
        code = (
            _one(sandbox, case_id, file, as_json) if case_id is not None else _all(sandbox, as_json)
        )
    click.get_current_context().exit(code)


def _one(sandbox: Sandbox, case_id: str, file: Path | None, as_json: bool) -> int:
    work = work_on(case_id)
    with Judge(work.case, sandbox, timeout()) as judge:
        report = judge.check(solution_in(file)) if file else work.check(judge)
        wrong_turn = Attempt(judge).is_repeated_by(report)
    if as_json:
        say_json(reports.as_json(work.case, report) | {"wrong_turn": wrong_turn})
    else:
        reports.say_report(work.case, report)
        if wrong_turn:
            say("\nThis is the known wrong turn: its results are exactly the unsuccessful fix's.")
            say("To see why that fails, press w on the bench, or use `show --spoilers`.")
        if not file and not work.path.exists():
            say(f"\nThat was the starter. `fm-workbench start {work.case.id}` makes your file.")
    return 0 if report.verdict is Verdict.SOLVED else 1


def _all(sandbox: Sandbox, as_json: bool) -> int:
    space, code, results = workspace(), 0, []
    space.progress.entries()
    for case_id in space.ids_with_solutions():
        if not (space.catalog.summary(case_id) or case_id in space.catalog.broken):
            warn(f"{space.solution_path(case_id)} was left alone: there is no case {case_id}.")
            continue
        try:
            work = work_on(case_id)
            with Judge(work.case, sandbox, timeout()) as judge:
                report = work.check(judge)
        except CaseError as error:
            warn(str(error))
            code = 2
            continue
        code = max(code, report.verdict is not Verdict.SOLVED)
        results.append(reports.as_json(work.case, report))
        if not as_json:
            reports.say_verdict(work.case, report)
    if as_json:
        say_json(results)
    elif not results and not code:
        say(f"There is no solution file in {space.folder} yet.")
    return int(code)
