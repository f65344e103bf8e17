"""Jobs in order of rank, with cheap removal from the middle."""

import heapq
from collections.abc import Callable

from .job import Job

Rank = tuple[float, int]


class JobHeap:
    """The lowest rank comes first. A rank ends with the job's id, so no two jobs tie."""

    def __init__(self, rank: Callable[[Job], Rank]) -> None:
        self._rank = rank
        self._heap: list[Rank] = []
        self._jobs: dict[Rank, Job] = {}

    def __len__(self) -> int:
        return len(self._jobs)

    def push(self, job: Job) -> None:
        rank = self._rank(job)
        self._jobs[rank] = job
        heapq.heappush(self._heap, rank)

    def discard(self, job: Job) -> None:
        """Remove the job if it is here. Its rank is dropped when that reaches the top."""
        self._jobs.pop(self._rank(job), None)

    def first(self) -> Job | None:
        while self._heap and self._heap[0] not in self._jobs:
            heapq.heappop(self._heap)
        return self._jobs[self._heap[0]] if self._heap else None
