"""A project's folder: what belongs to it, how it is watched, and that nothing in it is lost."""

import queue

import pytest

from tests.own_cases import files_in
from tests.project.shop import write_project
from workbench.errors import WorkbenchError
from workbench.model import limits
from workbench.practice import watching
from workbench.workspace.work import Work

CLUTTER = (
    ".git/HEAD .venv/lib/a.py env/pyvenv.cfg env/lib/a.py shop/__pycache__/a.pyc shop/.a.py.swp "
    "shop/prices.py~ shop/#prices.py# shop/4913 shop/prices.py.orig shop/prices.py___jb_tmp___ "
    ".pytest_cache/README.md .DS_Store shop.egg-info/PKG-INFO"
).split()


def put(work, name, data=b"mine"):
    work.path_of(name).parent.mkdir(parents=True, exist_ok=True)
    work.path_of(name).write_bytes(data)


@pytest.fixture
def work(home, workspace):
    write_project(home)
    (work := Work(workspace, workspace.catalog.get("MY-2"))).start()
    return work


def test_what_editors_and_tools_leave_is_no_part_of_it_and_outlasts_a_reset(work):
    for name in CLUTTER:
        put(work, name)
    work.path_of("loop").symlink_to(work.path)
    assert work.solution() == work.case.code.starter
    work.reset()
    assert all(work.path_of(name).read_bytes() == b"mine" for name in CLUTTER)


def test_a_reset_and_a_restore_lose_no_file(work):
    put(work, "notes/día 1.md", b"\xff\x00\r\n")
    put(work, "shop/prices.py")
    work.path_of("shop/labels.py").unlink()
    before = files_in(work.path)
    kept = work.reset()
    assert files_in(work.path) == work.case.code.starter.files
    assert not work.path_of("notes").exists()
    put(work, "later.py")
    after = files_in(work.path)
    work.replace(next(v for v in work.history.versions() if v.path == kept).read())
    assert files_in(work.path) == before
    assert [v.read().files for v in work.history.versions() if v.kept] == [after, before]


def test_a_read_only_file_stops_a_reset_before_anything_changes(work):
    put(work, "shop/prices.py")
    put(work, "extra.py")
    work.path_of("shop/prices.py").chmod(0o444)
    before = files_in(work.path)
    with pytest.raises(WorkbenchError, match="read-only"):
        work.reset()
    assert files_in(work.path) == before


def test_a_damaged_version_is_named(work):
    work.reset().write_bytes(b"PK not a zip")
    with pytest.raises(WorkbenchError, match="damaged"):
        work.history.versions()[0].read()


def test_a_project_past_a_limit_is_refused_and_left_alone(work):
    with work.path_of("dump.bin").open("wb") as file:
        file.truncate(2**40)  # sparse, and far too large to have been read
    with pytest.raises(WorkbenchError, match="limit of 16 MiB"):
        work.reset()
    work.path_of("dump.bin").unlink()
    for number in range(limits.PROJECT_FILES):
        put(work, f"{number}.txt")
    with pytest.raises(WorkbenchError, match="limit of 2,000 files"):
        work.solution()


@pytest.mark.parametrize("poll", [3_600_000, 250], ids=["events alone", "as it is"])
def test_saving_adding_renaming_and_deleting_are_each_seen(work, monkeypatch, poll):
    def sees(wanted):
        for _ in range(300):
            try:
                if wanted(seen.get(timeout=0.1).files):
                    return
            except queue.Empty:  # nothing tells when a new watch is in place
                work.path_of(".nudge").touch()
        pytest.fail("it was not seen")

    monkeypatch.setattr(watching, "_POLL_MS", poll)
    watcher = watching.Watcher(work.stored, (seen := queue.SimpleQueue()).put)
    watcher.start()
    try:
        sees(lambda files: "README.md" in files)
        put(work, "shop/deep/new.py")
        sees(lambda files: files.get("shop/deep/new.py") == b"mine")
        put(work, "shop/deep/new.py", b"nine")
        sees(lambda files: files["shop/deep/new.py"] == b"nine")
        work.path_of("shop/deep").rename(work.path_of("shop/moved"))
        sees(lambda files: "shop/moved/new.py" in files and "shop/deep/new.py" not in files)
        work.path_of("shop/moved/new.py").unlink()
        sees(lambda files: files == work.case.code.starter.files)
    finally:
        watcher.stop()
