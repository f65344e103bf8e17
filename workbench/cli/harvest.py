"""`harvest`. It loads the harvester when run, so that `--help` need not."""

import shutil
import sys
import threading
from contextlib import closing
from pathlib import Path

import click

from workbench.cli.options import json_option, workspace
from workbench.cli.output import say, say_json, warn
from workbench.errors import WorkbenchError
from workbench.model import limits
from workbench.text import one_line


@click.command()
@click.argument("repository", metavar="REPO", type=click.Path(readable=False))
@click.option("--commit", metavar="REV", help="Try only this commit.")
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    default=limits.HARVEST_CASES,
    show_default=True,
    help="Stop after this many new cases.",
)
@click.option("--prefix", metavar="P", help="The letters that ids begin with.")
@click.option(
    "--python",
    metavar="PATH",
    help="An interpreter, 3.11 or newer, that has the project's dependencies. "
    "By default the repository's .venv, or else the workbench's own.",
)
@json_option
def harvest(
    repository: str,
    commit: str | None,
    limit: int,
    prefix: str | None,
    python: str | None,
    as_json: bool,
) -> None:
    """Make cases from the fixes in a git history.

    REPO is a local repository. It is only read, but its code and tests are run.
    Exit codes: 1 if no case was made.
    """
    from workbench.authoring.harvest.harvest import Harvest
    from workbench.authoring.harvest.outcomes import Made

    if not repository:  # an unset shell variable, which Path would read as this folder
        raise WorkbenchError("REPO is empty. Name a git repository.")
    work = Harvest(
        workspace().root, Path(repository), revision=commit, prefix=prefix, python=python
    )
    status = _Status()

    def tell(doing: str) -> None:
        status.show(f"{len(work.made)} of {1 if commit else limit} made. {doing}")

    with closing(status), closing(work.run(limit, tell)) as outcomes:
        for outcome in (each for each in outcomes if not as_json):
            with status.lock:
                status.show("")
                if isinstance(outcome, Made):
                    say(f"{outcome.commit[:7]}  {outcome.id}  {outcome.title}", "green")
                elif outcome.candidate and not commit:
                    say(one_line(f"{outcome.commit[:7]}  skipped: {outcome.reason}"))
    if as_json:
        cases = [{"id": case.id, "commit": case.commit} for case in work.made]
        skipped = [{"commit": each.commit, "reason": each.reason} for each in work.skipped]
        say_json({"cases": cases, "skipped": skipped})
    elif work.made and (others := work.passed_over()):
        say(others)
    if not work.made:
        warn(work.summary())
    elif not as_json:
        say(work.summary(), bold=True)
    click.get_current_context().exit(0 if work.made else 1)


class _Status:
    """A line on a terminal that is written over, from any thread."""

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def show(self, text: str) -> None:
        if sys.stderr.isatty():
            with self.lock:
                width = shutil.get_terminal_size().columns - 1
                click.echo(f"\r{text[:width]}\x1b[K", err=True, nl=False)

    def close(self) -> None:
        self.show("")
