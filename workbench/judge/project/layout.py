"""Which of a project's files are its tests, and putting one project's tests on another's code."""

import re

from workbench.model.snapshot import Snapshot

HIDDEN = "tests/test_hidden.py"
"""Where the hidden tests stand while they run."""

_TEST_MODULE = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_TESTING = re.compile(
    r"(.*/)?(tests?/.*|conftest\.py|pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)"
)


def is_test_module(name: str) -> bool:
    return bool(_TEST_MODULE.fullmatch(name))


def is_for_testing(name: str) -> bool:
    """Whether this is a test, something that only tests use, or a file of pytest's settings."""
    return is_test_module(name) or bool(_TESTING.fullmatch(name))


def with_tests_of(code: Snapshot, tests: Snapshot) -> Snapshot:
    files = {name: data for name, data in code.files.items() if not is_for_testing(name)}
    files |= {name: data for name, data in tests.files.items() if is_for_testing(name)}
    return Snapshot(files, code.home)
