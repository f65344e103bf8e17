import pytest

from stencil import Environment, MemoryLoader


@pytest.fixture
def loader():
    return MemoryLoader()


@pytest.fixture
def env(loader):
    return Environment(loader)


@pytest.fixture
def render(env):
    return lambda source, **data: env.render_string(source, data)
