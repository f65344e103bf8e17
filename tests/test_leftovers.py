import re
import subprocess
import sys

import pytest

from tests.commands import ROOT

LEAKING = """\
import subprocess, sys
from tests import leftovers
leftovers.PATIENCE_SECONDS = 0
def test_leaks():
    leak = "import subprocess; subprocess.Popen(['sleep', '123'], start_new_session=True)"
    subprocess.run([sys.executable, "-c", leak])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_an_orphan_fails_its_own_run_and_a_stranger_is_left_alone(tmp_path):
    (test := tmp_path / "test_leak.py").write_text(LEAKING)
    command = [sys.executable, "-m", "pytest", "-p", "tests.leftovers", "--rootdir", tmp_path, test]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert stranger.poll() is None
    assert result.returncode == 1
    assert "1 passed, 1 error" in result.stdout
    assert re.search(r"\['sleep', '123'\], from \S*test_leak.py::test_leaks", result.stdout)
    assert "['cat']" not in result.stdout
