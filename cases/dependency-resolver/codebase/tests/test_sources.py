import pytest

from hamper import (
    Chain,
    DuplicateRelease,
    Index,
    Mirror,
    Release,
    SourceError,
    UnknownPackage,
    UnknownRelease,
)

LISTING = """
release 1.3
release 1.4  # adds features
  requires codec ^2
  feature tls: certs >=3; cipher
  feature debug:
yank 1.3
"""


def versions(source, name):
    return sorted(str(release.version) for release in source.releases(name))


def unreachable(name):
    raise TimeoutError("timed out")


def test_an_index_finds_a_package_by_any_spelling():
    index = Index()
    index.publish("Log_Core", "1.0")
    assert versions(index, "log-CORE") == ["1.0"]


def test_a_version_is_published_once(index):
    with pytest.raises(DuplicateRelease):
        index.publish("codec", "2.1")


def test_a_yanked_release_stays_in_the_index(index):
    index.yank("codec", "2.1")
    assert [str(release) for release in index.releases("codec") if release.yanked] == ["codec 2.1"]


def test_only_a_published_release_can_be_yanked(index):
    with pytest.raises(UnknownRelease):
        index.yank("codec", "9")


def test_a_mirror_reads_a_listing():
    assert list(Mirror({"http": LISTING}.get).releases("http")) == [
        Release.of("http", "1.3", yanked=True),
        Release.of("http", "1.4", ["codec ^2"], {"tls": ["certs >=3", "cipher"], "debug": []}),
    ]


def test_a_package_without_a_listing_is_unknown():
    with pytest.raises(UnknownPackage):
        versions(Mirror({}.get), "http")


def test_a_failed_fetch_is_a_source_error():
    with pytest.raises(SourceError, match="timed out"):
        versions(Mirror(unreachable), "http")


def test_a_malformed_listing_is_a_source_error():
    with pytest.raises(SourceError, match="line 1"):
        versions(Mirror({"http": "<html>"}.get), "http")


def test_the_first_source_that_knows_a_package_supplies_it(index):
    assert versions(Chain(index, Mirror({"http": LISTING}.get)), "http") == ["1.2", "1.4"]


def test_a_chain_moves_on_when_a_package_is_unknown():
    assert versions(Chain(Index(), Mirror({"http": LISTING}.get)), "http") == ["1.3", "1.4"]


def test_a_chain_of_mirrors_moves_on_too():
    chain = Chain(Mirror({}.get), Mirror({"http": LISTING}.get))
    assert versions(chain, "http") == ["1.3", "1.4"]


def test_a_package_that_no_source_knows_is_unknown(index):
    with pytest.raises(UnknownPackage):
        versions(Chain(Index(), index), "nothing")


def test_a_chain_stops_at_a_source_that_cannot_answer(index):
    with pytest.raises(SourceError):
        versions(Chain(Mirror(unreachable), index), "http")
