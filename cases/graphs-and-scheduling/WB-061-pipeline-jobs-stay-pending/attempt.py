import heapq
from fnmatch import fnmatchcase


def expand(patterns, names):
    """The jobs that a needs list refers to."""
    return [name for pattern in patterns for name in names if fnmatchcase(name, pattern)]


class Pipeline:
    def __init__(self, jobs):
        self.jobs = jobs
        self.report = dict.fromkeys(jobs, "pending")
        needs = {name: expand(job.get("needs", []), jobs) for name, job in jobs.items()}
        self.waiting = {name: len(set(needed)) for name, needed in needs.items()}
        self.followers = {name: [other for other in jobs if name in needs[other]] for name in jobs}

    def ready(self):
        pending = [name for name, state in self.report.items() if state == "pending"]
        return sorted(name for name in pending if self.waiting[name] == 0)

    def start(self, name, now):
        """Record a job's run, and return the time at which it will end."""
        end = now + self.jobs[name]["time"]
        self.report[name] = [now, end]
        return end

    def settle(self, name, passed):
        """Pass a job's outcome on to the jobs that need it."""
        for follower in self.followers[name]:
            self.waiting[follower] -= 1
            if not passed and not self.jobs[follower].get("always"):
                self.skip(follower)

    def skip(self, name):
        self.report[name] = "skipped"
        self.settle(name, passed=False)


def solve(jobs, workers):
    pipeline = Pipeline(jobs)
    running = []
    now = 0
    while True:
        for name in pipeline.ready()[: workers - len(running)]:
            heapq.heappush(running, (pipeline.start(name, now), name))
        if not running:
            return pipeline.report
        now = running[0][0]
        while running and running[0][0] == now:
            _, name = heapq.heappop(running)
            pipeline.settle(name, passed=not jobs[name].get("fails"))
