import pytest

from logkv import ClosedError


def test_a_batch_takes_effect_when_it_ends(store):
    store.put("dock", b"7")
    with store.batch() as batch:
        batch.put("shelf", b"7")
        batch.delete("dock")
        assert store.keys() == ["dock"]
    assert store.keys() == ["shelf"]


def test_changes_apply_in_order(store, open_store):
    with store.batch() as batch:
        batch.put("a", b"1")
        batch.delete("a")
        batch.delete("b")
        batch.put("b", b"2")
    assert store.items() == [("b", b"2")]
    assert open_store().items() == [("b", b"2")]


def test_an_error_in_the_block_drops_the_batch(store):
    with pytest.raises(RuntimeError), store.batch() as batch:
        batch.put("a", b"1")
        raise RuntimeError
    assert store.keys() == []


def test_ttls_count_from_the_end_of_the_batch(store, clock):
    with store.batch() as batch:
        batch.put("session", b"x", ttl=60)
        clock.now += 10
    assert store.ttl("session") == 60


def test_a_batch_cannot_be_used_again(store):
    with store.batch() as batch:
        pass
    with pytest.raises(ClosedError):
        batch.put("a", b"1")


def test_a_batch_stays_in_one_segment(open_store):
    store = open_store(segment_size=30)
    with store.batch() as batch:
        for key in "abc":
            batch.put(key, b"value")
    assert store.stats().segments == 1
