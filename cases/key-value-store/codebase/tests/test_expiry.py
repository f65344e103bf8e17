import pytest


def test_a_key_is_gone_at_its_deadline(store, clock):
    store.put("session", b"x", ttl=60)
    clock.now += 59.5
    assert store.ttl("session") == 0.5
    clock.now += 0.5
    assert (store.get("session"), store.keys(), len(store)) == (None, [], 0)


def test_put_replaces_the_expiry(store):
    store.put("session", b"x", ttl=60)
    store.put("session", b"y")
    assert store.ttl("session") is None


def test_renew_counts_from_now(store, clock):
    store.put("session", b"x", ttl=60)
    clock.now += 50
    assert store.renew("session", 60) is True
    assert (store.get("session"), store.ttl("session")) == (b"x", 60)


def test_an_expired_key_cannot_be_renewed(store, clock):
    store.put("session", b"x", ttl=60)
    clock.now += 60
    assert store.renew("session", 60) is False
    assert "session" not in store


def test_time_passes_while_the_store_is_closed(open_store, clock):
    open_store().put("session", b"x", ttl=60)
    clock.now += 45
    assert open_store().ttl("session") == 15


def test_an_expired_value_does_not_uncover_an_older_one(store, open_store, clock):
    store.put("session", b"old")
    store.put("session", b"new", ttl=1)
    clock.now += 1
    assert open_store().get("session") is None


def test_a_ttl_must_be_positive(store):
    for ttl in [0, -1, float("nan")]:
        with pytest.raises(ValueError, match="positive"):
            store.put("session", b"x", ttl=ttl)
