import pytest

from hamper import CycleError, dumps, loads, plan, resolve


def steps(installed, wanted):
    return [str(step) for step in plan(installed, wanted)]


def test_a_package_is_installed_after_what_it_needs(index):
    index.publish("admin", "1.0", ["http"])
    assert steps(None, resolve(["admin"], index)) == [
        "install codec 2.1",
        "install http 1.4",
        "install admin 1.0",
    ]


def test_nothing_is_done_when_nothing_has_changed(index):
    assert steps(resolve(["web"], index), resolve(["web"], index)) == []


def test_upgrades_and_installs_share_one_order(index):
    assert steps(resolve(["web <2"], index), resolve(["web"], index)) == [
        "install certs 3.1",
        "upgrade codec 1.9 -> codec 2.1",
        "upgrade http 1.2 -> http[tls] 1.4",
        "upgrade web 1.0 -> web 2.0",
    ]


def test_an_older_version_is_a_downgrade(index):
    assert steps(resolve(["codec"], index), resolve(["codec <2"], index)) == [
        "downgrade codec 2.1 -> codec 1.9"
    ]


def test_removals_come_last_and_start_with_the_dependents(index):
    assert steps(resolve(["web"], index), resolve(["http"], index)) == [
        "rebuild http[tls] 1.4 -> http 1.4",
        "remove web 2.0",
        "remove certs 3.1",
    ]


def test_packages_that_need_each_other_cannot_be_planned(index):
    index.publish("left", "1.0", ["right"])
    index.publish("right", "1.0", ["left"])
    lock = resolve(["left"], index)
    with pytest.raises(CycleError, match="left -> right"):
        plan(None, lock)


def test_a_fresh_machine_is_set_up_from_a_lock_file(index):
    index.publish("admin", "1.0", ["codec"])
    text = dumps(resolve(["admin"], index))
    assert steps(None, loads(text)) == ["install codec 2.1", "install admin 1.0"]
