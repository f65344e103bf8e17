"""Which unfinished job holds each deduplication key."""

from .job import Job


class Keys:
    def __init__(self) -> None:
        self._holders: dict[str, Job] = {}

    def holder(self, key: str | None) -> Job | None:
        return None if key is None else self._holders.get(key)

    def claim(self, job: Job) -> None:
        if job.key is not None:
            self._holders[job.key] = job

    def release(self, job: Job) -> None:
        if job.key is not None and self._holders.get(job.key) is job:
            del self._holders[job.key]
