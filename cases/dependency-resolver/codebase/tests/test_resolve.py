import pytest

from hamper import Mirror, ResolutionError, SourceError, resolve


def chosen(lock):
    return [str(entry) for entry in lock.values()]


def test_the_newest_releases_are_chosen(index):
    assert chosen(resolve(["web"], index)) == ["certs 3.1", "codec 2.1", "http[tls] 1.4", "web 2.0"]


def test_a_later_conflict_undoes_earlier_choices(index):
    assert chosen(resolve(["web", "codec <2"], index)) == ["codec 1.9", "http 1.2", "web 1.0"]


def test_a_release_that_needs_an_unknown_package_is_passed_over(index):
    index.publish("codec", "2.2", ["certs", "nothing"])
    assert chosen(resolve(["codec"], index)) == ["codec 2.1"]


def test_an_error_names_the_requirements_that_clash(index):
    with pytest.raises(ResolutionError) as caught:
        resolve(["http ==1.4", "codec <2"], index)
    assert caught.value.package == "codec"
    assert "the project requires codec <2; http 1.4 requires codec ^2" in str(caught.value)


def test_a_feature_is_off_unless_it_is_asked_for(index):
    assert chosen(resolve(["http"], index)) == ["codec 2.1", "http 1.4"]


def test_a_feature_can_be_turned_on_after_its_package_was_decided(index):
    assert resolve(["http", "web"], index)["http"].needs == {"certs", "codec"}


def test_features_from_several_requirements_add_up(index):
    assert resolve(["web", "http[debug]"], index)["http"].features == {"debug", "tls"}


def test_a_feature_is_forgotten_with_the_release_that_asked_for_it(index):
    index.publish("proxy", "1.0", ["http"])
    index.publish("proxy", "2.0", ["http[tls]", "nothing"])
    assert chosen(resolve(["proxy", "http"], index)) == ["codec 2.1", "http 1.4", "proxy 1.0"]


def test_a_release_without_the_feature_is_passed_over(index):
    index.publish("http", "1.5")
    assert str(resolve(["http[tls]"], index)["http"]) == "http[tls] 1.4"


def test_a_feature_can_turn_on_others_of_its_package(index):
    index.publish("db", "1.0", features={"full": ["db[tls]"], "tls": ["certs", "db[full]"]})
    lock = resolve(["db[full]"], index)
    assert chosen(lock) == ["certs 3.1", "db[full, tls] 1.0"]
    assert lock["db"].needs == {"certs"}


def test_a_yanked_release_is_used_only_if_it_is_locked(index):
    lock = resolve(["codec"], index)
    index.yank("codec", "2.1")
    assert chosen(resolve(["codec"], index)) == ["codec 2.0"]
    assert chosen(resolve(["codec"], index, lock=lock)) == ["codec 2.1"]


def test_prereleases_must_be_asked_for(index):
    index.publish("codec", "2.2-beta1")
    assert chosen(resolve(["codec"], index)) == ["codec 2.1"]
    assert chosen(resolve(["codec"], index, prereleases=True)) == ["codec 2.2-beta1"]


def test_only_the_named_packages_are_upgraded(index):
    lock = resolve(["certs", "codec"], index)
    index.publish("certs", "3.2")
    index.publish("codec", "2.2")
    upgraded = resolve(["certs", "codec"], index, lock=lock, upgrade=["Codec"])
    assert chosen(upgraded) == ["certs 3.1", "codec 2.2"]


def test_a_locked_version_gives_way_to_a_new_requirement(index):
    lock = resolve(["codec <2"], index)
    assert chosen(resolve(["codec >=2"], index, lock=lock)) == ["codec 2.1"]


def test_each_listing_is_fetched_once():
    listings = {"app": "release 1\nrelease 2\nrequires gone\nrelease 3\nrequires gone"}
    asked = []

    def fetch(name):
        asked.append(name)
        return listings.get(name)

    assert chosen(resolve(["app"], Mirror(fetch))) == ["app 1"]
    assert asked == ["app", "gone"]


def test_a_source_error_ends_the_search():
    listings = {"app": "release 1\nrelease 2\nrequires codec", "codec": "<html>"}
    with pytest.raises(SourceError):
        resolve(["app"], Mirror(listings.get))
