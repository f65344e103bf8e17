from hamper import Index, Version, outdated, resolve, tree, why, withdrawn


def test_why_gives_a_shortest_path(index):
    assert why(resolve(["web"], index), "Certs") == ["web", "http", "certs"]
    assert why(resolve(["web", "http"], index), "certs") == ["http", "certs"]


def test_why_is_empty_for_a_package_that_is_not_locked(index):
    assert why(resolve(["http"], index), "certs") == []


def test_a_tree_draws_the_needs_of_a_package_once(index):
    assert tree(resolve(["web", "http"], index)).splitlines() == [
        "http[tls] 1.4",
        "  certs 3.1",
        "  codec 2.1",
        "web 2.0",
        "  http[tls] 1.4 ...",
    ]


def test_outdated_names_the_newest_usable_version(index):
    lock = resolve(["certs", "codec <2"], index)
    index.yank("codec", "2.1")
    index.publish("certs", "4.0-rc1")
    assert outdated(lock, index) == {"codec": Version.parse("2.0")}


def test_withdrawn_lists_releases_that_are_yanked_or_gone(index):
    lock = resolve(["http"], index)
    index.yank("codec", "2.1")
    assert withdrawn(lock, index) == ["codec"]
    assert withdrawn(lock, Index()) == ["codec", "http"]
