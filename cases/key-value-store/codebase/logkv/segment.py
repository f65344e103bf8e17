"""One file of the log."""

from dataclasses import dataclass
from typing import BinaryIO

from logkv.directory import Directory
from logkv.record import Record, decode


@dataclass(frozen=True, slots=True)
class Location:
    """Where a record lies."""

    segment: int
    offset: int
    length: int

    @property
    def end(self) -> int:
        return self.offset + self.length


class Segment:
    """The file is opened, and created if need be, when it is first used."""

    def __init__(self, directory: Directory, number: int, size: int = 0) -> None:
        self.number = number
        self.size = size
        self.path = directory.segment_path(number)
        self._directory = directory
        self._file: BinaryIO | None = None

    def append(self, data: bytes) -> None:
        """Add all of `data` to the file, or none of it."""
        file = self._open()
        try:
            self._directory.disk.write(file, data)
            self._directory.sync_file(file)
            if self.size == 0:
                self._directory.sync_names()
        except BaseException:
            self.truncate(self.size)
            raise
        self.size += len(data)

    def read(self, location: Location) -> Record:
        file = self._open()
        file.seek(location.offset)
        data = memoryview(file.read(location.length))
        record, _, _ = decode(data, self.path.name, location.offset)
        return record

    def truncate(self, size: int) -> None:
        self._open().truncate(size)
        self.size = size

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def _open(self) -> BinaryIO:
        if self._file is None:
            self._file = self.path.open("a+b", buffering=0)
        return self._file
