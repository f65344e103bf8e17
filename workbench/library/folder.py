"""Reads a case folder: `case.toml` at once, and the programs when they are needed."""

import io
import os
import tokenize
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from workbench.errors import CaseError
from workbench.files import read_plain
from workbench.library.case import ID_RULE, Case, Code, Origin, parse_id
from workbench.library.names import globals_of, parse
from workbench.text import decode

FORMAT = 1
PROGRAMS = ("broken.py", "attempt.py", "repair.py", "checks.py", "probes.py")
MAX_FILE_BYTES = 2 * 2**20

_USUAL_DEPTH = 2  # <category>/<case>
_REQUIRED = ("title", "category", "contract", "why", "scope")
_SPOILERS = ("root_cause", "failed_approach", "fault")
_OPTIONAL = ("group", "credit")


def case_folders(root: Path) -> list[Path]:
    """The folders under `root` that hold part of a case, at any depth.

    One that cannot be looked into is among them, so that reading it reports why. Those below the
    usual depth come last, so that a copy put away in `old/` never takes a case's id.
    """
    usual = len(root.parts) + _USUAL_DEPTH
    return sorted(_search(root, ()), key=lambda folder: len(folder.parts) > usual)


def _search(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    try:
        names = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        if os.path.isdir(folder):
            yield folder
        return
    depth, described = len(above), "case.toml" in names
    # Only where cases usually lie is a name as common as `checks.py` a sign of one.
    if described or (0 < depth <= _USUAL_DEPTH and not set(PROGRAMS).isdisjoint(names)):
        yield folder
    if depth >= _USUAL_DEPTH and (described or any(map(folder.samefile, above))):
        return  # a case's own subfolders, or a link that leads back up
    for name in names:
        if not name.startswith(".") and name not in ("case.toml", *PROGRAMS):
            yield from _search(folder / name, (*above, folder))


def read_case(folder: Path, origin: Origin) -> Case:
    """Raises CaseError, naming the file and the field, if the folder is not a whole case."""
    path = folder / "case.toml"
    try:
        table = tomllib.loads(_read(path))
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
    starter, attempt, repair, checks, probes = (_read_program(folder / name) for name in PROGRAMS)
    fixtures = globals_of(checks)
    borrowed = fixtures.read - fixtures.bound - {"solve", "check", "N"}
    return Code(starter, checks, borrowed & globals_of(starter).bound, attempt, repair, probes)


def _read_program(path: Path) -> str:
    source = _read(path)
    # The judge gets the text as UTF-8 bytes, which Python would read by such a declaration.
    try:
        declared, _ = tokenize.detect_encoding(io.BytesIO(source.encode()).readline)
    except SyntaxError:
        declared = "unknown"
    if declared not in ("utf-8", "utf8") and not (source.isascii() and declared != "unknown"):
        raise CaseError(f"{path}: declares another encoding than UTF-8. Remove its `coding` line.")
    parse(source, str(path))
    return source


def _read(path: Path) -> str:
    try:
        data = read_plain(path, MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise CaseError(f"{path}: is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return decode(data)
    except OSError as error:
        raise CaseError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CaseError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from error
