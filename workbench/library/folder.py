"""Reads a case folder: `case.toml` at once, and the programs when they are needed."""

import os
import tomllib
import unicodedata
from functools import partial
from pathlib import Path
from typing import Any

from workbench.errors import CaseError
from workbench.judge.case_files import read_table, read_text
from workbench.model.case import ID_RULE, Case, Code, Origin, Summary, parse_id

FORMAT = 1
PROGRAMS = ("broken.py", "attempt.py", "repair.py", "checks.py", "probes.py")

_REQUIRED = ("title", "category", "contract", "why", "scope")
_SPOILERS = ("root_cause", "failed_approach", "fault")
_OPTIONAL = ("group", "credit")


def read_heading(folder: Path) -> Summary:
    """A bundled `case.toml` has these fields before its first blank line."""
    table = tomllib.loads(read_text(folder / "case.toml").partition("\n\n")[0])
    return Summary(
        table["id"], table["title"], table["category"], table["difficulty"], Origin.BUNDLED
    )


def read_case(folder: Path, origin: Origin) -> Case:
    """Raises CaseError, naming the file and the field, if the folder is not a whole case."""
    path = folder / "case.toml"
    table = read_table(path)

    def field(name: str, kind: Any, rule: str) -> Any:
        if name not in table:
            raise CaseError(f"{path}: `{name}` is missing; it must be {rule}")
        value = table[name]
        if type(value) is not kind or (kind is str and not value.strip()):
            raise CaseError(f"{path}: `{name}` must be {rule}")
        return value

    if (version := field("format", int, str(FORMAT))) != FORMAT:
        raise CaseError(f"{path}: `format` is {version}, and this version reads format {FORMAT}")
    if (case_id := parse_id(field("id", str, "text"))) is None:
        raise CaseError(f"{path}: `id` is malformed: {ID_RULE}")
    if (difficulty := field("difficulty", int, "1, 2 or 3")) not in (1, 2, 3):
        raise CaseError(f"{path}: `difficulty` must be 1, 2 or 3")
    hints = field("hints", list, "a list of texts")
    if not all(isinstance(hint, str) and hint.strip() for hint in hints):
        raise CaseError(f"{path}: `hints` must be a list of texts")
    names = (*_REQUIRED, *_SPOILERS, *(name for name in _OPTIONAL if table.get(name, "") != ""))
    texts = {name: field(name, str, "text that is not empty").strip() for name in names}
    # Cases are grouped by these, so spellings that look the same must be the same.
    texts["category"] = " ".join(unicodedata.normalize("NFC", texts["category"]).split())
    texts["fault"] = texts["fault"].casefold()
    for name in PROGRAMS:
        if not os.path.isfile(folder / name):
            raise CaseError(f"{folder / name}: is missing, or is not a file")
    return Case(
        id=case_id,
        difficulty=difficulty,
        origin=origin,
        hints=tuple(hint.strip() for hint in hints),
        load_code=partial(_read_code, folder),
        **texts,
    )


def _read_code(folder: Path) -> Code:
    from workbench.judge.function.code import read_code  # browsing never needs it

    return read_code(folder)
