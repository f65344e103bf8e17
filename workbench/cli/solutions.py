"""`start` and `reset`."""

import sys
from contextlib import suppress

import click

from workbench.cli.options import case_argument, work_on
from workbench.cli.output import say, say_path
from workbench.errors import WorkbenchError
from workbench.text import one_line


@click.command()
@case_argument
def start(case_id: str) -> None:
    """Create the solution's file or folder unless it exists, and print its path."""
    work = work_on(case_id)
    work.start()
    with suppress(WorkbenchError):  # the path is still worth having
        work.log.sign()
        work.log.save(work.entry)
    say_path(work.path)


@click.command()
@case_argument
@click.option(
    "--from",
    "source",
    type=click.Choice(["starter", "attempt"]),
    default="starter",
    help="Start from the unsuccessful fix instead. That counts as help taken.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def reset(case_id: str, source: str, yes: bool) -> None:
    """Put the solution back to the starter. The old text is kept."""
    work = work_on(case_id)
    target = "the unsuccessful fix" if source == "attempt" else "the starter"
    if not yes:
        if not sys.stdin.isatty():
            raise WorkbenchError("reset asks first, and there is no terminal to ask on. Add --yes.")
        if not click.confirm(f"Replace {one_line(str(work.path))} with {target}?", err=True):
            say("Nothing was changed.")
            click.get_current_context().exit(1)
    kept = work.reset(to_attempt=source == "attempt")
    say(f"{work.path} now holds {target}.")
    if kept:
        say(f"The old text is in {kept}")
