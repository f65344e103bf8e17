"""An embedded key-value store with a log on disk."""

from logkv.batch import Batch
from logkv.bucket import Bucket
from logkv.disk import Disk
from logkv.errors import ClosedError, CorruptionError, StoreError
from logkv.stats import Stats
from logkv.store import Store

__all__ = [
    "Batch",
    "Bucket",
    "ClosedError",
    "CorruptionError",
    "Disk",
    "Stats",
    "Store",
    "StoreError",
]
