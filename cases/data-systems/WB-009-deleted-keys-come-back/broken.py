TOMBSTONE = object()


def merge(runs):
    """Combine runs, oldest first, into the newest entry for each key."""
    entries = {}
    for run in runs:
        entries.update(run)
    return entries


def live(entries):
    return {key: value for key, value in entries.items() if value is not TOMBSTONE}


class Store:
    """A key-value store made of immutable runs, oldest first."""

    def __init__(self):
        self.runs = []

    def write(self, batch):
        self.runs.append({key: TOMBSTONE if value is None else value for key, value in batch})

    def get(self, key):
        for run in reversed(self.runs):
            if key in run:
                return None if run[key] is TOMBSTONE else run[key]
        return None

    def scan(self):
        entries = live(merge(self.runs))
        return [[key, entries[key]] for key in sorted(entries)]

    def compact(self, start, stop):
        """Rewrite neighbouring runs as one, and return its size."""
        merged = live(merge(self.runs[start:stop]))
        self.runs[start:stop] = [merged]
        return len(merged)


def solve(batches, operations):
    store = Store()
    for batch in batches:
        store.write(batch)
    answers = []
    for operation in operations:
        match operation:
            case ["write", batch]:
                store.write(batch)
            case ["get", key]:
                answers.append(store.get(key))
            case ["scan"]:
                answers.append(store.scan())
            case ["compact", start, stop]:
                answers.append(store.compact(start, stop))
    return answers
