import heapq
from collections import namedtuple

Entry = namedtuple("Entry", "size deadline")


class Cache:
    """A cache with a byte budget, which gives up the entries closest to expiry first."""

    def __init__(self, budget):
        self.budget = budget
        self.used = 0
        self.now = 0
        self.entries = {}
        self.deadlines = []

    def put(self, key, size, ttl):
        self.delete(key)
        if size > self.budget:
            return
        self.make_room(size)
        self.used += size
        self.schedule(key, size, ttl)

    def touch(self, key, ttl):
        if key in self.entries:
            self.schedule(key, self.entries[key].size, ttl)

    def delete(self, key):
        if key in self.entries:
            self.used -= self.entries.pop(key).size

    def schedule(self, key, size, ttl):
        entry = Entry(size, self.now + ttl)
        self.entries[key] = entry
        heapq.heappush(self.deadlines, (entry.deadline, key))

    def make_room(self, size):
        while self.used + size > self.budget:
            _, key = heapq.heappop(self.deadlines)
            self.delete(key)

    def advance(self, seconds):
        self.now += seconds
        while self.deadlines and self.deadlines[0][0] <= self.now:
            _, key = heapq.heappop(self.deadlines)
            if key in self.entries and self.entries[key].deadline <= self.now:
                self.delete(key)


def solve(budget, ops):
    cache = Cache(budget)
    actions = {
        "put": cache.put,
        "touch": cache.touch,
        "delete": cache.delete,
        "wait": cache.advance,
    }
    reports = []
    for name, *args in ops:
        if name == "keys":
            reports.append(sorted(cache.entries))
        else:
            actions[name](*args)
    return reports
