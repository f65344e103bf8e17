from collections import namedtuple

Load = namedtuple("Load", "key value")


class Cache:
    """A look-aside cache. A miss takes a lease, which a fill must still hold."""

    def __init__(self):
        self.values = {}
        self.leases = {}

    def lease(self, key, holder):
        self.leases[key] = holder

    def fill(self, key, value, holder):
        if self.leases.get(key) == holder:
            del self.leases[key]
            self.values[key] = value

    def invalidate(self, key):
        self.values.pop(key, None)
        self.leases.pop(key, None)

    def clear(self):
        self.values.clear()
        self.leases.clear()


class Service:
    """Reads go through the cache, and writes go straight to the database."""

    def __init__(self, rows):
        self.rows = dict(rows)
        self.cache = Cache()
        self.running = {}
        self.started = 0

    def get(self, key):
        if key in self.cache.values:
            return self.cache.values[key]
        self.cache.lease(key, self.started)
        self.running[self.started] = Load(key, self.rows.get(key))
        self.started += 1
        return "miss"

    def finish(self, number):
        if number in self.running:
            load = self.running.pop(number)
            self.cache.fill(load.key, load.value, number)

    def write(self, key, value):
        self.rows[key] = value
        self.cache.invalidate(key)

    def restore(self, rows):
        self.rows = dict(rows)
        self.cache.clear()


def solve(rows, ops):
    service = Service(rows)
    actions = {"done": service.finish, "set": service.write, "restore": service.restore}
    reports = []
    for name, *args in ops:
        if name == "get":
            reports.append(service.get(*args))
        else:
            actions[name](*args)
    return reports
