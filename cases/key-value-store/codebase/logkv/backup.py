"""Copying a store that is in use."""

from dataclasses import replace
from pathlib import Path

from logkv.draft import Draft
from logkv.index import Index
from logkv.log import Log


def back_up(log: Log, index: Index, now: float, path: Path) -> None:
    target = replace(log.directory, path=path)
    target.create()
    if any(path.iterdir()):
        raise FileExistsError(f"cannot back up into {path}: it is not empty")
    with Draft(target, 1) as draft:
        for _, entry in index.select(now):
            draft.add(log.read(entry.location))
        draft.publish()
    target.sync_names()
