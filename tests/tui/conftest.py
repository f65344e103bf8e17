import pytest

from tests.tui.driving import CASE


@pytest.fixture
def case(workspace):
    return workspace.catalog.get(CASE)


@pytest.fixture
def path(workspace):
    return workspace.solution_path(CASE)
