import os

import pytest

from logkv import CorruptionError

FIRST = "00000001.seg"


def cut(path, count):
    os.truncate(path, path.stat().st_size - count)


def flip(path, offset):
    with path.open("r+b") as file:
        byte = file.read()[offset]
        file.seek(offset)
        file.write(bytes([byte ^ 0x40]))


def test_contents_survive_reopening(open_store):
    store = open_store(segment_size=50)
    for key in ["a", "b", "größe"]:
        store.put(key, b"\x00\xff")
    store.delete("a")
    assert store.stats().segments == 2
    assert open_store().items() == [("b", b"\x00\xff"), ("größe", b"\x00\xff")]


@pytest.mark.parametrize("missing", [1, 20])
def test_an_unfinished_put_is_discarded(store, open_store, tmp_path, missing):
    store.put("a", b"kept")
    store.put("b", b"lost")
    cut(tmp_path / FIRST, missing)
    open_store().put("c", b"later")
    assert open_store().items() == [("a", b"kept"), ("c", b"later")]


def test_an_unfinished_batch_is_discarded(store, open_store, tmp_path):
    store.put("a", b"old")
    with store.batch() as batch:
        batch.put("a", b"new")
        batch.put("b", b"new")
    cut(tmp_path / FIRST, 2)
    assert open_store().items() == [("a", b"old")]


def test_writes_after_an_unfinished_batch_do_not_complete_it(store, open_store, tmp_path):
    with store.batch() as batch:
        batch.put("a", b"new")
        batch.put("b", b"new")
    cut(tmp_path / FIRST, 2)
    open_store().put("c", b"later")
    assert open_store().keys() == ["c"]


def test_an_older_segment_must_be_whole(open_store, tmp_path):
    store = open_store(segment_size=1)
    store.put("a", b"1")
    store.put("b", b"2")
    cut(tmp_path / FIRST, 1)
    with pytest.raises(CorruptionError):
        open_store()


def test_a_damaged_length_is_not_taken_for_a_crash(store, open_store, tmp_path):
    store.put("a", b"1")
    store.put("b", b"2")
    flip(tmp_path / FIRST, 26 + 13)
    with pytest.raises(CorruptionError) as caught:
        open_store()
    assert (caught.value.file, caught.value.offset) == (FIRST, 26)


def test_a_damaged_value_is_noticed_on_reading(store, tmp_path):
    store.put("a", b"1")
    flip(tmp_path / FIRST, 25)
    with pytest.raises(CorruptionError):
        store.get("a")


def test_temporary_files_are_removed(open_store, tmp_path):
    (tmp_path / "00000002.tmp").write_bytes(b"half a segment")
    (tmp_path / "notes.txt").write_bytes(b"not ours")
    open_store()
    assert os.listdir(tmp_path) == ["notes.txt"]
