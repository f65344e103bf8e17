import pytest

from logkv import ClosedError


def test_get_returns_the_last_value_put(store):
    store.put("colour", b"red")
    store.put("colour", b"green")
    assert store.get("colour") == b"green"
    assert store.size("colour") == 5


def test_a_missing_key_gives_the_default(store):
    assert store.get("colour") is None
    assert store.get("colour", b"grey") == b"grey"
    with pytest.raises(KeyError):
        store.size("colour")


def test_an_empty_value_is_a_value(store):
    store.put("flag", b"")
    assert store.get("flag", b"missing") == b""
    assert "flag" in store


def test_delete_says_whether_the_key_was_there(store):
    store.put("colour", b"red")
    assert store.delete("colour") is True
    assert store.delete("colour") is False
    assert len(store) == 0


def test_listings_are_sorted_and_take_a_prefix(store):
    for key in ["b/2", "a/1", "b/1"]:
        store.put(key, key.encode())
    assert store.keys() == ["a/1", "b/1", "b/2"]
    assert store.items("b/") == [("b/1", b"b/1"), ("b/2", b"b/2")]


def test_bad_keys_and_values_are_refused(store):
    for key, value in [(1, b""), ("key", "text")]:
        with pytest.raises(TypeError):
            store.put(key, value)
    for key in ["", "é" * 513]:
        with pytest.raises(ValueError, match="1 to 1024 bytes"):
            store.put(key, b"")
    assert store.stats().log_bytes == 0


def test_sizes_must_be_positive(open_store):
    for option in ["segment_size", "compact_at"]:
        with pytest.raises(ValueError, match=option):
            open_store(**{option: 0})


def test_a_closed_store_cannot_be_used(store):
    store.close()
    store.close()
    with pytest.raises(ClosedError):
        store.get("colour")
    with pytest.raises(ClosedError):
        store.put("colour", b"red")


def test_a_bucket_sees_only_its_own_keys(store):
    store.put("users2/7", b"other")
    users = store.bucket("users")
    users.put("7", b"admin")
    assert users.items() == [("7", b"admin")]
    assert users.get("7") == store.get("users/7") == b"admin"
    assert ("7" in users, len(users)) == (True, 1)


def test_clearing_a_bucket_leaves_the_rest(store):
    for key in ["jobs/1", "jobs/2", "users/7"]:
        store.put(key, b"x")
    store.bucket("jobs").clear()
    assert store.keys() == ["users/7"]


def test_a_bucket_name_has_no_slash(store):
    with pytest.raises(ValueError, match="name"):
        store.bucket("users/old")
