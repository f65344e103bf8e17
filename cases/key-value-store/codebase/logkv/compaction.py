"""Winning back the space of records that no longer count."""

from logkv.draft import Draft
from logkv.index import Index
from logkv.log import Log
from logkv.stats import Stats


def is_due(stats: Stats, compact_at: int | None) -> bool:
    if compact_at is None or stats.log_bytes < compact_at:
        return False
    return 2 * stats.dead_bytes > stats.log_bytes


def compact(log: Log, index: Index, now: float) -> None:
    """Replace the log by one segment that holds only the current records.

    The new segment is the newest and repeats what the others say, so a crash at any point leaves
    a log with the same contents.
    """
    moved = Index()
    with Draft(log.directory, log.next_number) as draft:
        for _, entry in index.select(now):
            record = log.read(entry.location)
            moved.apply(record, draft.add(record))
        log.add(draft.publish())
    index.replace_with(moved)
    log.directory.sync_names()
    log.remove_older()
