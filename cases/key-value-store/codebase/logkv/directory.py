"""A store's directory: what its files are called, and how durably they are written."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from logkv.disk import Disk

_SEGMENT = re.compile(r"([0-9]{8})\.seg")
_DRAFT = re.compile(r"[0-9]{8}\.tmp")


@dataclass(frozen=True)
class Directory:
    path: Path
    disk: Disk
    fsync: bool

    def create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def segment_path(self, number: int) -> Path:
        return self.path / f"{number:08}.seg"

    def draft_path(self, number: int) -> Path:
        return self.path / f"{number:08}.tmp"

    def segment_numbers(self) -> list[int]:
        """The segments that exist, oldest first."""
        matches = (_SEGMENT.fullmatch(path.name) for path in self.path.iterdir())
        return sorted(int(match[1]) for match in matches if match)

    def remove_drafts(self) -> None:
        for path in sorted(self.path.iterdir()):
            if _DRAFT.fullmatch(path.name):
                self.disk.remove(path)

    def sync_file(self, file: BinaryIO) -> None:
        if self.fsync:
            self.disk.sync(file)

    def sync_names(self) -> None:
        """Make it last that files were created, renamed or removed."""
        if self.fsync:
            self.disk.sync_directory(self.path)
