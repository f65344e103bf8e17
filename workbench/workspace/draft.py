"""A solution being edited in place, while another editor may be changing the same file."""

import codecs
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.model.snapshot import ITSELF, Snapshot
from workbench.text import visible
from workbench.workspace.solution_file import read_source
from workbench.workspace.work import Work

MAX_BYTES = 256 * 2**10  # beyond this each key takes long enough to notice


class Draft:
    def __init__(self, work: Work, name: str = ITSELF) -> None:
        """Raises WorkbenchError if the file could not be shown and saved again unharmed."""
        self._work, self.name, self.path = work, name, work.path_of(name)
        self._typed = False
        self._source = read_source(self.path) or b""
        self.text = self._decode(self._source)

    def save(self, text: str) -> Path | None:
        """If the file had also changed on disk, returns where that version was kept."""
        if text == self.text and self.path.exists():
            return None
        mark = codecs.BOM_UTF8 if self._source.startswith(codecs.BOM_UTF8) else b""
        source = mark + text.encode()
        theirs = read_source(self.path) not in (self._source, source, None)
        kept = self._work.replace_file(self.name, source, keep=theirs or not self._typed)
        self._source, self.text, self._typed = source, text, True
        return kept if theirs else None

    def is_outdated(self) -> bool:
        return read_source(self.path) not in (self._source, None)

    def set_aside(self) -> Path | None:
        """Before taking up the version on disk: keep what was typed here, if anything was."""
        if not self._typed:
            return None
        others = self._work.solution() or Snapshot({})
        return self._work.history.add(
            Snapshot({**others.files, self.name: self._source}), keep=True
        )

    def _decode(self, source: bytes) -> str:
        def refusal(cause: str) -> WorkbenchError:
            return WorkbenchError(f"{self.path.name} {cause}. Press e for your own editor.")

        if len(source) > MAX_BYTES:
            raise refusal("is too large to edit here")
        try:
            text = source.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise refusal("is not UTF-8 text") from error
        if visible(plain := text.replace("\r", "")) != plain:
            raise refusal("holds control characters")
        return text
