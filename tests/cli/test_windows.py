import subprocess
import sys

import pytest

from tests.refusals import refusal

AS_WINDOWS = """
import os, runpy, signal, sys
sys.platform = "win32"
del os.O_NONBLOCK, os.fork, signal.SIGPIPE
sys.modules.update(fcntl=None, resource=None, termios=None)
"""
LAUNCHES = {
    "module": "runpy.run_module('workbench', run_name='__main__')",
    "script": "from workbench.cli.main import main; main()",
}


@pytest.mark.parametrize("launch", LAUNCHES)
@pytest.mark.parametrize("line", ["", "list", "check --all --json", "start fa-99661", "--help"])
def test_native_windows_gets_one_line_that_points_to_wsl(home, launch, line):
    command = [sys.executable, "-c", AS_WINDOWS + LAUNCHES[launch], *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "WSL" in refusal(result)
    assert (result.stdout, home.exists()) == ("", False)
