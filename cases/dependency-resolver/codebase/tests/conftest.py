import pytest

from hamper import Index


@pytest.fixture
def index():
    """A small web stack."""
    index = Index()
    index.publish("codec", "1.9")
    index.publish("codec", "2.0")
    index.publish("codec", "2.1")
    index.publish("certs", "3.1")
    index.publish("http", "1.2", ["codec ^1"])
    index.publish("http", "1.4", ["codec ^2"], {"tls": ["certs >=3"], "debug": []})
    index.publish("web", "1.0", ["http ~1.2"])
    index.publish("web", "2.0", ["http[tls] ^1.2"])
    return index
