"""Calling the caller's embedder: in batches, and with its answers checked."""

import math
from collections.abc import Callable, Sequence

from quarry.analysis import squeeze
from quarry.errors import EmbeddingError

Embedder = Callable[[list[str]], Sequence[Sequence[float]]]
Vector = tuple[float, ...]


def _unit(values: Sequence[float]) -> Vector:
    length = math.hypot(*values)
    return tuple(value / length if length else 0.0 for value in values)


class Encoder:
    """Turns texts into vectors of length 1. A zero vector stays zero."""

    def __init__(self, embedder: Embedder, batch_size: int) -> None:
        if batch_size < 1:
            raise ValueError("batch_size must be at least 1")
        self._embedder = embedder
        self._batch_size = batch_size
        self._dimensions: int | None = None

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        vectors: list[Vector] = []
        for start in range(0, len(texts), self._batch_size):
            batch = [squeeze(text) for text in texts[start : start + self._batch_size]]
            vectors.extend(_unit(values) for values in self._embed(batch))
        return vectors

    def _embed(self, batch: list[str]) -> list[list[float]]:
        try:
            answer = [[float(value) for value in values] for values in self._embedder(batch)]
        except Exception as error:
            raise EmbeddingError(f"the embedder failed: {error}") from error
        if len(answer) != len(batch):
            raise EmbeddingError(f"asked for {len(batch)} vectors and got {len(answer)}")
        dimensions = self._dimensions or len(answer[0])
        for values in answer:
            if len(values) != dimensions:
                raise EmbeddingError(f"expected {dimensions} dimensions and got {len(values)}")
            if not all(math.isfinite(value) for value in values):
                raise EmbeddingError("a vector holds a value that is not finite")
        self._dimensions = dimensions
        return answer
