"""`import` and `remove`. They load the importer when run, so `--help` starts sooner."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.options import complete_id, json_option, workspace, workspace_option
from workbench.cli.output import say, say_json, warn
from workbench.errors import WorkbenchError
from workbench.model.case import Origin
from workbench.text import count

_BAR_STEPS = 100
_MAX_PRINTED = 100


@click.command("import")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)
@json_option
@workspace_option
def import_(paths: tuple[str, ...], as_json: bool) -> None:
    """Add Failure Map's records, saved pages or bulk export.

    Each PATH is a file, which may be gzipped, or a folder of them.
    Exit codes: 1 if some cases were skipped, 2 if none could be read.
    """
    from workbench.failuremap.importer import import_paths

    if "" in paths:  # an unset shell variable, which Path would read as this folder
        raise WorkbenchError("A PATH is empty. Name a file or a folder.")
    space = workspace()
    taken = {*space.catalog.folders, *space.catalog.broken}
    hidden = not (sys.stderr and sys.stderr.isatty())
    with click.progressbar(
        length=_BAR_STEPS, label="Importing", file=sys.stderr, hidden=hidden
    ) as bar:
        summary = import_paths(
            [*map(Path, paths)],
            space.store_path,
            taken,
            lambda done, total: bar.update(_BAR_STEPS * done // max(total, 1) - bar.pos),
        )
    if as_json:
        say_json(
            {
                "added": summary.added,
                "replaced": summary.replaced,
                "unchanged": summary.unchanged,
                "outranked": summary.outranked,
                "kept_out": sorted(summary.kept_out),
                "skipped_count": summary.skipped.total,
                "skipped": [*map(asdict, summary.skipped.named)],
                "warning_count": summary.warnings.total,
                "warnings": [*map(asdict, summary.warnings.named)],
            }
        )
    else:
        for line in summary.problem_lines(_MAX_PRINTED):
            warn(line)
        say("\n".join(summary.outcome_lines()))
    click.get_current_context().exit(2 if not summary.read else 1 if summary.skipped.total else 0)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_id)
@click.option("--all", "everything", is_flag=True, help="Remove every imported case.")
@workspace_option
def remove(ids: tuple[str, ...], everything: bool) -> None:
    """Remove imported cases. Solutions and progress stay."""
    from workbench.failuremap.importer import remove_cases

    if everything == bool(ids):
        raise click.UsageError("Give either the ids of imported cases or --all.")
    chosen = None if everything else [*map(_imported_id, ids)]
    removed = remove_cases(workspace().store_path, chosen)
    say(f"{count(removed, 'imported case')} removed. Solutions and progress are untouched.")


def _imported_id(text: str) -> str:
    catalog = workspace().catalog
    if imported := catalog.store.summary(text.strip().upper()):  # even one behind an own case
        return imported.id
    case = catalog.get(text)
    kind = "a bundled case" if case.origin is Origin.BUNDLED else "one of your own cases"
    raise WorkbenchError(f"{case.id} is {kind}, not an imported one. Nothing was removed.")
