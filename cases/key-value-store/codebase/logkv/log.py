"""The segments of a store, as one log."""

from logkv.directory import Directory
from logkv.record import Record, encode_write
from logkv.segment import Location, Segment


class Log:
    def __init__(self, directory: Directory, segment_size: int) -> None:
        self.directory = directory
        self._segment_size = segment_size
        self._segments: dict[int, Segment] = {}
        self._newest: Segment | None = None
        self._older_bytes = 0
        for number in directory.segment_numbers():
            self.add(Segment(directory, number, directory.segment_path(number).stat().st_size))

    def __len__(self) -> int:
        return len(self._segments)

    @property
    def segments(self) -> list[Segment]:
        """Oldest first."""
        return list(self._segments.values())

    @property
    def size(self) -> int:
        return self._older_bytes + (self._newest.size if self._newest else 0)

    @property
    def next_number(self) -> int:
        return self._newest.number + 1 if self._newest else 1

    def append(self, records: list[Record]) -> list[Location]:
        """Add one write, and say where each of its records went."""
        segment = self._writable()
        encoded = encode_write(records)
        offset = segment.size
        segment.append(b"".join(encoded))
        locations = []
        for data in encoded:
            locations.append(Location(segment.number, offset, len(data)))
            offset += len(data)
        return locations

    def read(self, location: Location) -> Record:
        return self._segments[location.segment].read(location)

    def add(self, segment: Segment) -> None:
        """Make `segment` the newest."""
        self._older_bytes = self.size
        self._segments[segment.number] = self._newest = segment

    def remove_older(self) -> None:
        """Remove all segments but the newest.

        The oldest goes first, so that a deletion never disappears before the value it covers.
        """
        for segment in self.segments[:-1]:
            segment.close()
            self.directory.disk.remove(segment.path)
            del self._segments[segment.number]
            self._older_bytes -= segment.size
            self.directory.sync_names()

    def close(self) -> None:
        for segment in self._segments.values():
            segment.close()

    def _writable(self) -> Segment:
        segment = self._newest
        if segment is None or segment.size >= self._segment_size:
            segment = Segment(self.directory, self.next_number)
            self.add(segment)
        return segment
