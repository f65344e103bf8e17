"""A versioned TOML file that several instances change without losing each other's keys."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files import read_plain, write_error, write_whole
from workbench.text import decode

Table = dict[str, Any]

FORMAT = 1
_LOCK_SECONDS = 10


class TomlFile:
    def __init__(
        self, path: Path, warn: Callable[[str], None], validate: Callable[[Table], None], then: str
    ) -> None:
        """`validate` raises ValueError for a damaged table; `then` says how to go on from one."""
        self.path = path
        self._warn, self._validate, self._then = warn, validate, then
        self._last: tuple[bytes, Table] | None = None
        self._stuck = ""

    def read(self) -> Table:
        """The table, which the caller must not change. A damaged file is set aside."""
        try:
            return self._parse()
        except ValueError as damage:
            try:
                with self._lock():
                    return self._parse_or_set_aside()
            except WorkbenchError as error:
                if (warning := f"{self.path} is damaged ({damage}). {error}") != self._stuck:
                    self._stuck = warning
                    self._warn(warning)
                return {"format": FORMAT}

    def update(self, change: Callable[[Table], Table]) -> None:
        """Replace the table with `change(table)`, unless the two are equal.

        `change` may be called twice: what changes nothing needs no lock and no right to write.
        """
        if change(before := self.read()) == before:
            return
        import tomli_w

        with self._lock():
            before = self._parse_or_set_aside()
            if (after := change(before)) != before:
                data = tomli_w.dumps(after).encode()
                write_whole(self.path, data)
                self._last = (data, after)

    def _parse(self) -> Table:
        try:
            data = read_plain(self.path)
        except FileNotFoundError:
            return {"format": FORMAT}
        except OSError as error:
            raise WorkbenchError(f"Cannot read {self.path}: {error.strerror}.") from error
        if (last := self._last) and last[0] == data:
            return last[1]
        try:
            table = tomllib.loads(decode(data))
        except UnicodeDecodeError as error:
            raise ValueError("it is not UTF-8 text") from error
        except RecursionError as error:
            raise ValueError("it is nested too deeply") from error
        if not table:
            raise ValueError("it is empty")
        version = table.setdefault("format", FORMAT)
        if type(version) is not int or version < 1:
            raise ValueError("`format` is not a version number")
        if version > FORMAT:
            raise WorkbenchError(
                f"{self.path} has format {version}, which is newer than this fm-workbench reads "
                f"({FORMAT}). It was left alone. Upgrade fm-workbench."
            )
        self._validate(table)
        self._last = (data, table)
        return table

    def _parse_or_set_aside(self) -> Table:
        try:
            return self._parse()
        except ValueError as damage:
            aside = self.path.with_name(
                f"{self.path.name}.damaged-{datetime.now():%Y%m%d-%H%M%S-%f}"
            )
            self.path.rename(aside)
            self._warn(f"{self.path.name} is damaged ({damage}) and is now {aside}. {self._then}")
            return {"format": FORMAT}

    @contextmanager
    def _lock(self) -> Iterator[None]:
        import filelock  # 30 ms that a launch does not need

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path.with_name(f".{self.path.name}.lock"), _LOCK_SECONDS):
                yield
        except filelock.Timeout as error:
            raise WorkbenchError(
                f"Cannot write {self.path}: another fm-workbench holds it. Is one suspended?"
            ) from error
        except OSError as error:
            raise write_error(self.path, error) from error
