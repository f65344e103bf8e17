import fnmatch
import heapq


def expand(patterns, names):
    """The jobs that a needs list refers to."""
    return [name for pattern in patterns for name in fnmatch.filter(names, pattern)]


class Pipeline:
    def __init__(self, jobs):
        self.jobs = jobs
        self.report = dict.fromkeys(jobs, "pending")
        needs = {name: expand(job.get("needs", []), jobs) for name, job in jobs.items()}
        self.waiting = {name: len(set(needed)) for name, needed in needs.items()}
        self.followers = {name: [] for name in jobs}
        for name, needed in needs.items():
            for other in dict.fromkeys(needed):
                self.followers[other].append(name)
        self.ready = sorted(name for name in jobs if self.waiting[name] == 0)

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
            elif self.waiting[follower] == 0 and self.report[follower] == "pending":
                heapq.heappush(self.ready, follower)

    def skip(self, name):
        if self.report[name] == "skipped":
            return
        self.report[name] = "skipped"
        self.settle(name, passed=False)


def solve(jobs, workers):
    pipeline = Pipeline(jobs)
    running = []
    now = 0
    while True:
        while pipeline.ready and len(running) < workers:
            name = heapq.heappop(pipeline.ready)
            heapq.heappush(running, (pipeline.start(name, now), name))
        if not running:
            return pipeline.report
        now = running[0][0]
        while running and running[0][0] == now:
            _, name = heapq.heappop(running)
            pipeline.settle(name, passed=not jobs[name].get("fails"))
