"""What people use instead: entr with python, pytest-watcher, and a bare Textual app."""

import sys
from pathlib import Path

from tests.terminal import Terminal

BIN = Path(sys.executable).parent

BARE_APP = """\
from textual.app import App
from textual.widgets import Footer, Header, Static

class Bare(App):
    def compose(self):
        yield Header()
        yield Static("bare app ready")
        yield Footer()

Bare().run()
"""


def whole_program(solution, checks):
    """A case as Failure Map publishes it: one file that prints its results for N = 1."""
    return f"""\
import json
N = 1
observations = []
{solution}
def check(label, actual, expected):
    row = dict(check=label, actual=actual, expected=expected, passed=actual == expected)
    observations.append(row)
{checks}
print(json.dumps(observations, default=repr))
raise SystemExit(not all(row["passed"] for row in observations))
"""


def entr(program):
    watch = 'echo "$1" | entr "$2" "$1"'
    return Terminal(["sh", "-c", watch, "sh", program, sys.executable])


def pytest_watcher(folder):
    """It runs the fixtures in checks.txt against solution.py, and no probes."""
    (folder / "test_case.py").write_text("""\
import pathlib, pytest, solution

@pytest.mark.parametrize("n", range(1, 6))
def test_variant(n):
    def check(label, actual, expected):
        assert actual == expected, label
    scope = {"N": n, "solve": solution.solve, "check": check}
    exec(pathlib.Path("checks.txt").read_text(), scope)
""")
    return watch_with_pytest(folder, {"PYTHONDONTWRITEBYTECODE": "1"})


def watch_with_pytest(folder, env=()):
    # Its default delay of 0.2 s and other plugins' start-up would only flatter us.
    # Without the whole path and a pattern that crosses folders, it misses saves in a package.
    watch = [BIN / "ptw", folder, "--patterns", "**/*.py"]
    command = [*watch, "--now", "--delay", "0", "--runner", BIN / "pytest", "-q"]
    return Terminal(command, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **dict(env)}, cwd=folder)
