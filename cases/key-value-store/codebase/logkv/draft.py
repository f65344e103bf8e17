"""A whole segment, written under a temporary name so that it appears complete or not at all."""

from contextlib import suppress
from typing import Self

from logkv.blocks import BlockWriter
from logkv.directory import Directory
from logkv.record import Record, encode
from logkv.segment import Location, Segment


class Draft:
    """Use it in a `with` block. If it is not published by the end, it is thrown away."""

    def __init__(self, directory: Directory, number: int) -> None:
        self.path = directory.draft_path(number)
        self._directory = directory
        self._number = number
        self._writer = BlockWriter(directory, self.path)
        self._published = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._published:
            return
        # The error that brought us here is the one to report.
        with suppress(OSError):
            self._writer.close()
        with suppress(OSError):
            self._directory.disk.remove(self.path)

    def add(self, record: Record) -> Location:
        data = encode(record)
        location = Location(self._number, self._writer.position, len(data))
        self._writer.write(data)
        return location

    def publish(self) -> Segment:
        self._writer.close()
        segment = Segment(self._directory, self._number, self._writer.position)
        self._directory.disk.replace(self.path, segment.path)
        self._published = True
        return segment
