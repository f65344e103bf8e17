"""Reading a segment from its start to its end."""

from collections.abc import Iterator
from typing import NamedTuple

from logkv.errors import TruncatedError
from logkv.record import Place, Record, decode
from logkv.segment import Location, Segment


class Found(NamedTuple):
    record: Record
    place: Place
    location: Location


def read_records(segment: Segment) -> Iterator[Found]:
    data = memoryview(segment.path.read_bytes())
    offset = 0
    while offset < len(data):
        record, place, length = decode(data[offset:], segment.path.name, offset)
        location = Location(segment.number, offset, length)
        yield Found(record, place, location)
        offset = location.end


def read_writes(segment: Segment) -> Iterator[list[Found]]:
    """The records of each complete write. Raises TruncatedError if the last is not complete."""
    write: list[Found] = []
    for found in read_records(segment):
        write.append(found)
        if found.place is not Place.MORE_FOLLOW:
            yield write
            write = []
    if write:
        start = write[0].location.offset
        raise TruncatedError(segment.path.name, start, "the file ends before the batch does")
