import pytest

from quarry import Retriever

TOPICS = [("refund", "money", "repay"), ("ship", "parcel", "courier"), ("password", "login")]


class TopicEmbedder:
    """Counts each topic's words, and remembers what it was asked."""

    def __init__(self):
        self.batches = []

    def __call__(self, texts):
        self.batches.append(list(texts))
        return [[sum(map(text.lower().count, topic)) for topic in TOPICS] for text in texts]

    @property
    def texts(self):
        return [text for batch in self.batches for text in batch]


@pytest.fixture
def embedder():
    return TopicEmbedder()


@pytest.fixture
def retriever(embedder):
    return Retriever(embedder)


@pytest.fixture
def helpdesk(retriever):
    retriever.put("account", "Reset your password to login.", {"team": "it", "year": 2020})
    retriever.put("billing", "We repay the money for a parcel.", {"team": "sales", "year": 2022})
    retriever.put("delivery", "A courier brings the parcel.", {"team": "depot", "year": 2023})
    retriever.put("returns", "A refund takes a week.", {"team": "sales", "year": 2024})
    return retriever
