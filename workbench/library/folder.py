"""Reads a case folder: `case.toml` at once, and the programs when they are needed."""

import tomllib
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from workbench.errors import CaseError
from workbench.library.case import ID_RULE, Case, Code, Origin, parse_id
from workbench.library.names import globals_of, parse

FORMAT = 1
PROGRAMS = ("broken.py", "attempt.py", "repair.py", "checks.py", "probes.py")
MAX_FILE_BYTES = 2 * 2**20

_REQUIRED = ("title", "category", "contract", "why", "scope")
_SPOILERS = ("root_cause", "failed_approach", "fault")
_OPTIONAL = ("group", "credit")


def case_folders(root: Path) -> list[Path]:
    """The folders under `root` that hold part of a case, with or without a category folder."""
    folders = [*root.glob("[!.]*/"), *root.glob("[!.]*/[!.]*/")]
    marks = ("case.toml", *PROGRAMS)
    return sorted(f for f in folders if any((f / name).exists() for name in marks))


def read_case(folder: Path, origin: Origin) -> Case:
    """Raises CaseError, naming the file and the field, if the folder is not a whole case."""
    path = folder / "case.toml"
    try:
        table = tomllib.loads(_read(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise CaseError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise CaseError(f"{path}: is not valid TOML: {error}") from error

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
    if not all(isinstance(hint, str) for hint in hints):
        raise CaseError(f"{path}: `hints` must be a list of texts")
    names = (*_REQUIRED, *_SPOILERS, *(name for name in _OPTIONAL if table.get(name, "") != ""))
    texts = {name: field(name, str, "text that is not empty").strip() for name in names}
    for name in PROGRAMS:
        if not (folder / name).is_file():
            raise CaseError(f"{folder / name}: is missing")
    return Case(
        id=case_id,
        difficulty=difficulty,
        origin=origin,
        hints=tuple(hint.strip() for hint in hints),
        load_code=partial(_read_code, folder),
        **texts,
    )


def _read_code(folder: Path) -> Code:
    starter, attempt, repair, checks, probes = (_read_program(folder / name) for name in PROGRAMS)
    fixtures = globals_of(checks)
    borrowed = fixtures.read - fixtures.bound - {"solve", "check", "N"}
    return Code(starter, checks, borrowed & globals_of(starter).bound, attempt, repair, probes)


def _read_program(path: Path) -> str:
    try:
        source = decode_source(_read(path))
    except (SyntaxError, UnicodeDecodeError) as error:
        raise CaseError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from error
    parse(source, str(path))
    return source


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CaseError(f"{path}: is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise CaseError(f"{path}: cannot be read: {error.strerror}") from error
