import pytest


@pytest.fixture
def path(workspace):
    """Where the progress file goes."""
    workspace.folder.mkdir(parents=True)
    return workspace.folder / "progress.toml"
