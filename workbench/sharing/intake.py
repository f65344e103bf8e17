"""Sends each path of an import where it belongs: a pack, a case folder, or Failure Map's files."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from workbench.failuremap.importer import import_paths
from workbench.failuremap.summary import ImportSummary, Problem
from workbench.library.pack import MANIFEST
from workbench.sharing.archive import Refused
from workbench.sharing.installing import install_case, install_pack
from workbench.sharing.ownership import Ownership
from workbench.sharing.pack_file import is_pack, opened
from workbench.workspace.workspace import Workspace


def import_all(
    space: Workspace, paths: Sequence[Path], on_progress: Callable[[int, int], None]
) -> ImportSummary:
    """Problems with the input are in the summary. `space.catalog` is left as it was."""
    packs, folders, published = [], [], []
    for path in paths:
        named = path.name in (MANIFEST, "case.toml") and os.path.isfile(path)
        if is_pack(ours := path.parent if named else path):
            packs.append(ours)
        elif cases := _case_folders(ours):
            folders += cases
        else:
            published.append(path)
    summary = ImportSummary()
    if published:
        summary = import_paths(published, space.store_path, space.catalog.taken, on_progress)
    for done, path in enumerate(whole := [*packs, *folders]):
        on_progress(done, len(whole))
        try:
            if done < len(packs):
                with opened(path) as pack:
                    install_pack(space, pack, str(path), summary)
            else:
                install_case(space, path.absolute(), summary)
        except Refused as cause:
            summary.skipped.add(Problem(str(path), None, None, str(cause)))
    on_progress(1, 1)
    if not summary.kept_out <= {*space.catalog.folders, *space.catalog.broken}:
        summary.keeper = "the case with that id"
    for note in settle(space) if published else ():
        summary.warnings.add(Problem(str(published[0]), None, None, note))
    return summary


def settle(space: Workspace) -> list[str]:
    """Call once cases have been made or imported: one may have an id that a pack has left."""
    with closing(Workspace(space.root, space.warn)) as fresh:
        return Ownership(fresh).settle() if space.owners_path.exists() else []


def _case_folders(path: Path) -> list[Path]:
    """The case, or the cases of a category's folder. Any other folder may be Failure Map's."""
    if os.path.isfile(path / "case.toml"):
        return [path]
    try:
        names = sorted(n for n in os.listdir(path) if not n.startswith(".") and n != "codebase")
    except (OSError, ValueError):
        return []
    inside = [path / name for name in names]
    return inside if all(os.path.isfile(folder / "case.toml") for folder in inside) else []
