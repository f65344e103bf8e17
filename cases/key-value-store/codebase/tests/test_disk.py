import os

import pytest

from logkv import Disk


class SyncCounter(Disk):
    syncs = 0

    def sync(self, file):
        self.syncs += 1

    def sync_directory(self, path):
        pass


class NoRenames(Disk):
    def replace(self, source, target):
        raise PermissionError(target)


def test_fsync_waits_once_for_each_write(open_store):
    disk = SyncCounter()
    open_store(disk=disk).put("a", b"1")
    assert disk.syncs == 0
    open_store(disk=disk, fsync=True).put("a", b"2")
    assert disk.syncs == 1


def test_a_put_that_does_not_fit_changes_nothing(store, open_store, disk):
    store.put("a", b"old")
    disk.room = 10
    with pytest.raises(OSError, match="No space"):
        store.put("a", b"new")
    disk.room = None
    store.put("b", b"later")
    assert open_store().items() == [("a", b"old"), ("b", b"later")]


def test_a_batch_that_does_not_fit_changes_nothing(store, open_store, disk):
    disk.room = 40
    with pytest.raises(OSError, match="No space"), store.batch() as batch:
        batch.put("a", b"1")
        batch.put("b", b"2")
    assert store.stats().log_bytes == 0
    assert open_store().keys() == []


def test_a_compaction_without_room_changes_nothing(store, disk, tmp_path):
    store.put("video", bytes(100_000))
    disk.room = 1000
    with pytest.raises(OSError, match="No space"):
        store.compact()
    assert store.get("video") == bytes(100_000)
    assert os.listdir(tmp_path) == ["00000001.seg"]


def test_a_compaction_that_is_one_byte_short_changes_nothing(store, disk):
    store.put("a", b"1")
    disk.room = 25
    with pytest.raises(OSError, match="No space"):
        store.compact()
    assert store.items() == [("a", b"1")]


def test_a_compaction_that_cannot_rename_changes_nothing(open_store, tmp_path):
    store = open_store(disk=NoRenames())
    store.put("a", b"1")
    with pytest.raises(PermissionError):
        store.compact()
    assert store.items() == [("a", b"1")]
    assert os.listdir(tmp_path) == ["00000001.seg"]
