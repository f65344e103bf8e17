"""The programs of a project case, and reading them from its folder."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.errors import CaseError, WorkbenchError
from workbench.judge.case_files import read_table, read_text
from workbench.judge.project import stored
from workbench.judge.project.folder import ProjectFolder, is_plain_name
from workbench.judge.project.layout import with_tests_of
from workbench.judge.project.suite import SUITE, Suite, read_suite
from workbench.model.case import Code
from workbench.model.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class ProjectCode(Code):
    repair: Snapshot
    hidden: bytes = b""
    suite: Suite | None = None
    python: str = ""
    """The interpreter that has its dependencies, if not ours."""

    @cached_property
    def digest(self) -> str:
        ours = f"{self.repair.digest}{self.suite or ''}"
        return hashlib.sha256(ours.encode() + self.hidden).hexdigest()[:24]


def read_code(folder: Path, codebase: str) -> ProjectCode:
    """The starter is a patch on the correct codebase, and the attempt a patch on the starter."""
    path, hidden = folder / "patch.toml", folder / "hidden_tests.py"
    patch = read_table(path)
    if "stored" in patch:
        starter, correct = stored.load(folder / codebase, patch["stored"])
    else:
        starter = correct = _read_codebase(folder, codebase)
    if "starter" in patch or "stored" not in patch:
        starter = _patched(starter, patch.get("starter"), f"{path}: `starter`")
    suite = read_suite(folder / SUITE) if (folder / SUITE).exists() else None
    attempt = patch.get("attempt")
    return ProjectCode(
        starter=starter,
        attempt=_patched(starter, attempt, f"{path}: `attempt`") if attempt else None,
        repair=with_tests_of(Snapshot(correct.files), starter),
        hidden=read_text(hidden).encode() if hidden.exists() else b"",
        suite=suite,
        python=_read_python(folder / "case.toml") if suite else "",
    )


def _read_codebase(folder: Path, codebase: str) -> Snapshot:
    try:
        correct = ProjectFolder(folder / codebase).read()
    except WorkbenchError as error:
        raise CaseError(str(error)) from error
    if correct is None:
        raise CaseError(f"{folder / 'case.toml'}: `codebase` names no folder")
    return correct


def _read_python(path: Path) -> str:
    python = read_table(path).get("python", "")
    if isinstance(python, str) and (not python or os.path.isabs(os.path.expanduser(python))):
        return os.path.expanduser(python)
    raise CaseError(f"{path}: `python` must be the whole path of an interpreter")


def _patched(project: Snapshot, edits: Any, where: str) -> Snapshot:
    if not (isinstance(edits, list) and edits and all(map(_is_edit, edits))):
        raise CaseError(f"{where} must be a list of edits, each with `file`, `old` and `new` texts")
    files, problems = dict(project.files), []
    for number, edit in enumerate(edits, start=1):
        name, new = edit["file"], edit["new"]
        if not is_plain_name(name):
            problems.append(f"{where}, edit {number}: {name!r} is not a path inside the project")
        elif "old" not in edit:
            files[name] = new.encode()
        elif (times := (text := Snapshot(files).text(name)).count(edit["old"])) == 1:
            files[name] = text.replace(edit["old"], new).encode()
        else:
            problems.append(f"{where}, edit {number}: `old` is in {name} {times} times, not once")
    if problems:
        raise CaseError(*problems)
    return Snapshot(files)


def _is_edit(edit: object) -> bool:
    return (
        isinstance(edit, Mapping)
        and {"file", "new"} <= edit.keys() <= {"file", "old", "new"}
        and all(isinstance(text, str) for text in edit.values())
    )
