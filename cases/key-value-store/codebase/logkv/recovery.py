"""Rebuilding the index when a store is opened, whether or not it was closed properly."""

from logkv.errors import TruncatedError
from logkv.index import Index
from logkv.log import Log
from logkv.scan import read_writes
from logkv.segment import Segment


def recover(log: Log) -> Index:
    log.directory.remove_drafts()
    index = Index()
    segments = log.segments
    for segment in segments:
        _replay(segment, index, newest=segment is segments[-1])
    return index


def _replay(segment: Segment, index: Index, *, newest: bool) -> None:
    complete = 0
    try:
        for write in read_writes(segment):
            for found in write:
                index.apply(found.record, found.location)
            complete = write[-1].location.end
    except TruncatedError:
        # Only the newest segment can have been in use at the time of a crash.
        if not newest:
            raise
        segment.truncate(complete)
