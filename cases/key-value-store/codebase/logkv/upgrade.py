"""Turning a directory of version 1 into one of today's."""

from collections.abc import Iterable
from dataclasses import replace

from logkv.directory import Directory
from logkv.draft import Draft
from logkv.expiry import deadline_after, has_passed
from logkv.legacy import Call, Op, read_calls
from logkv.record import Kind, Record

OLD_LOG = "data.log"
RETIRED_LOG = "data.log.v1"


def upgrade(directory: Directory, now: float) -> None:
    """Do whatever is left of the upgrade, which for most directories is nothing."""
    old_log = directory.path / OLD_LOG
    if not old_log.exists():
        return
    # If there is a segment, an earlier upgrade got as far as publishing it.
    if not directory.segment_numbers():
        records = _surviving(read_calls(old_log), now)
        with Draft(directory, 1) as draft:
            for record in records:
                draft.add(record)
            draft.publish()
    directory.sync_names()
    directory.disk.replace(old_log, directory.path / RETIRED_LOG)
    directory.sync_names()


def _surviving(calls: Iterable[Call], now: float) -> list[Record]:
    """A record for each key that is still there after all the calls."""
    records: dict[str, Record] = {}
    for call in calls:
        previous = records.pop(call.key, None)
        record = _outcome(call, previous)
        if record is not None:
            records[call.key] = record
    return [record for record in records.values() if not has_passed(record.deadline, now)]


def _outcome(call: Call, previous: Record | None) -> Record | None:
    """What a call leaves under its key."""
    deadline = deadline_after(call.at, call.ttl)
    if call.op is Op.SET:
        return Record(Kind.PUT, call.key, call.value, deadline)
    if call.op is Op.RENEW and previous and not has_passed(previous.deadline, call.at):
        return replace(previous, deadline=deadline)
    return None
