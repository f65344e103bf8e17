import json
import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.commands import ROOT


def test_a_wheel_finds_its_cases_from_any_folder(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd="/", env=env, capture_output=True, text=True).stdout

    where = run("-c", "from workbench.library.catalog import BUNDLED; print(BUNDLED)")
    assert where.strip() == str(site.resolve() / "workbench" / "cases")
    assert (site / "workbench/tui/workbench.tcss").is_file()
    listed = json.loads(run("-m", "workbench", "list", "--json"))
    assert len(listed) == len(list(ROOT.glob("cases/*/*/case.toml")))
    assert json.loads(run("-m", "workbench", "check", "FA-99661", "--json"))["verdict"] == "failing"


def test_ci_runs_the_test_command_that_the_readme_gives():
    (command,) = [
        line for line in (ROOT / "README.md").read_text().splitlines() if "bin/pytest" in line
    ]
    assert command in (ROOT / ".ci/run").read_text().splitlines()
