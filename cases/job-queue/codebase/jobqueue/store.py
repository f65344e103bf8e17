"""Where records of jobs are kept."""

import asyncio
from typing import Protocol


class Store(Protocol):
    async def put(self, job_id: int, record: str) -> None:
        """Keep `record` in place of any earlier one for this job."""

    async def load(self) -> list[str]:
        """The latest record of every job, in any order."""


class MemoryStore:
    """A store that outlives a queue, but not the process."""

    def __init__(self, latency: float = 0) -> None:
        if latency < 0:
            raise ValueError("latency must not be negative")
        self._latency = latency
        self._records: dict[int, str] = {}

    async def put(self, job_id: int, record: str) -> None:
        if self._latency:
            await asyncio.sleep(self._latency)
        self._records[job_id] = record

    async def load(self) -> list[str]:
        return list(self._records.values())
