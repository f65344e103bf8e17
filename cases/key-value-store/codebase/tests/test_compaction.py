import os

import pytest

from logkv import Store


def test_compaction_leaves_one_segment_of_current_records(open_store, tmp_path):
    store = open_store(segment_size=50)
    for key, value in [("a", b"1"), ("b", b"2"), ("a", b"3")]:
        store.put(key, value)
    store.delete("b")
    store.compact()
    assert [path.stat().st_size for path in tmp_path.iterdir()] == [24 + 1 + 1]
    assert store.items() == [("a", b"3")]


def test_compaction_drops_expired_keys_and_keeps_deadlines(store, clock):
    store.put("a", b"1", ttl=10)
    store.put("b", b"2", ttl=60)
    clock.now += 10
    store.compact()
    assert (store.stats().log_bytes, store.ttl("b")) == (26, 50)


def test_writes_after_a_compaction_survive_reopening(store, open_store):
    store.put("a", b"1")
    store.put("b", b"2")
    store.compact()
    store.put("a", b"3")
    assert open_store().items() == [("a", b"3"), ("b", b"2")]


def test_a_log_of_deleted_keys_is_all_dead(store):
    store.put("a", b"1")
    store.delete("a")
    stats = store.stats()
    assert (stats.log_bytes, stats.live_bytes, stats.dead_bytes) == (51, 0, 51)


def test_a_current_record_is_live_as_a_whole(store):
    store.put("key", b"first")
    store.put("key", b"second")
    assert (store.stats().live_bytes, store.stats().dead_bytes) == (33, 32)


def test_overwriting_does_not_grow_the_log_for_ever(open_store):
    store = open_store(compact_at=1000)
    for count in range(10):
        store.put("page", bytes([count]) * 200)
    assert store.stats().log_bytes < 1300
    assert store.get("page") == bytes([9]) * 200


def test_an_import_into_an_empty_store_is_not_compacted(open_store):
    store = open_store(compact_at=500)
    for number in range(20):
        store.put(f"optout/{number:05}", b"1")
    assert store.stats().compactions == 0


def test_automatic_compaction_can_be_turned_off(open_store):
    store = open_store(compact_at=None)
    for _ in range(3):
        store.put("page", b"x")
    assert store.stats().log_bytes == 3 * 29


def test_a_backup_opens_as_a_store(store, tmp_path, clock):
    store.put("a", b"1", ttl=60)
    store.backup(tmp_path / "copy")
    store.put("a", b"2")
    with Store(tmp_path / "copy", clock) as copy:
        assert (copy.items(), copy.ttl("a")) == ([("a", b"1")], 60)


def test_a_backup_needs_an_empty_directory(store, tmp_path):
    store.put("a", b"1")
    with pytest.raises(FileExistsError):
        store.backup(tmp_path)
    assert os.listdir(tmp_path) == ["00000001.seg"]
