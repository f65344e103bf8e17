import pytest

from tests.own_cases import report_on
from workbench.model.snapshot import Snapshot
from workbench.workspace import history as module
from workbench.workspace.history import History


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def texts(history):
    return [version.read().source for version in history.versions()]


def test_each_distinct_text_is_one_version_with_its_latest_score(history):
    history.add(Snapshot.of(b"a"))
    history.add(Snapshot.of(b"b"), report_on(b"b"))
    history.add(Snapshot.of(b"a"), report_on(b"a", solved=True))
    history.add(Snapshot.of(b"b"))
    scores = [(v.read().source, v.passed, v.total, v.verdict) for v in history.versions()]
    assert scores == [(b"b", 0, 1, "failing"), (b"a", 1, 1, "solved")]


@pytest.mark.parametrize(("bound", "value"), [("MAX_VERSIONS", 3), ("MAX_BYTES", 7)])
def test_the_oldest_go_but_never_a_solved_or_kept_one(history, monkeypatch, bound, value):
    monkeypatch.setattr(module, bound, value)
    history.add(Snapshot.of(b"solved"), report_on(b"solved", solved=True))
    history.add(Snapshot.of(b"solved"), report_on(b"solved"))  # the case has changed since
    history.add(Snapshot.of(b"reset"), report_on(b"reset"))
    history.add(Snapshot.of(b"reset"), keep=True)
    for number in range(10, 20):
        history.add(Snapshot.of(b"%d" % number), report_on(b""))
    history.add(Snapshot.of(b"another reset"), keep=True)
    assert texts(history) == [b"another reset", b"19", b"18", b"17", b"reset", b"solved"]


def test_a_version_stays_the_newest_when_the_clock_goes_back(history):
    path = history.add(Snapshot.of(b"before"))
    path.rename(path.with_name("2999" + path.name[4:]))
    history.add(Snapshot.of(b"after"))
    assert texts(history) == [b"after", b"before"]


def test_a_version_that_the_user_edited_is_not_written_over(history):
    history.add(Snapshot.of(b"text"), keep=True).write_bytes(b"notes")
    history.add(Snapshot.of(b"text"), keep=True)
    assert texts(history) == [b"text", b"notes"]


def test_other_files_are_neither_versions_nor_dropped(history, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_VERSIONS", 1)
    others = [tmp_path / "notes.py", tmp_path / f"20261399T000000.000000Z_{'0' * 12}_0of0_x.py"]
    for path in others:
        path.touch()
    history.add(Snapshot.of(b"a"))
    history.add(Snapshot.of(b"b"))
    assert texts(history) == [b"b"]
    assert all(path.exists() for path in others)
