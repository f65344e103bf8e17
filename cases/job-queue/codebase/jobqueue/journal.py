"""Keeps the store in step with the jobs in memory."""

import logging

from . import records
from .job import Job
from .locks import NamedLocks
from .store import Store

log = logging.getLogger(__name__)


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._writes = NamedLocks()

    async def load(self) -> list[Job]:
        jobs = [records.decode(record) for record in await self._store.load()]
        return sorted(jobs, key=lambda job: job.id)

    async def create(self, job: Job) -> None:
        """Write a new job. A failure is the submitter's to handle."""
        await self._store.put(job.id, records.encode(job))

    async def update(self, job: Job) -> None:
        """Write a job as it now is. A record is whole, so the next one mends a failed write."""
        # A slow write must not land on top of a later one.
        async with self._writes.hold(job.id):
            try:
                await self._store.put(job.id, records.encode(job))
            except Exception:
                log.exception("could not store job %d", job.id)
