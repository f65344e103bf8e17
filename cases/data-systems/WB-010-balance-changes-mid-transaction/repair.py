from itertools import count


class Transaction:
    def __init__(self, number, running):
        self.number = number
        self.running = running
        self.writes = {}

    def sees(self, writer):
        """Say whether a committed writer is part of this snapshot."""
        return writer < self.number and writer not in self.running


class Database:
    """Keeps every committed version of a key as (writer, value), oldest first."""

    def __init__(self):
        self.versions = {}
        self.open = {}
        self.numbers = count()

    def begin(self, name):
        running = {other.number for other in self.open.values()}
        self.open[name] = Transaction(next(self.numbers), running)

    def put(self, name, key, value):
        self.open[name].writes[key] = value

    def get(self, name, key):
        transaction = self.open[name]
        if key in transaction.writes:
            return transaction.writes[key]
        for writer, value in reversed(self.versions.get(key, [])):
            if transaction.sees(writer):
                return value
        return None

    def conflicts(self, transaction, key):
        """The first transaction to commit a key wins it."""
        history = self.versions.get(key, [])
        return bool(history) and not transaction.sees(history[-1][0])

    def commit(self, name):
        transaction = self.open.pop(name)
        if any(self.conflicts(transaction, key) for key in transaction.writes):
            return "conflict"
        for key, value in transaction.writes.items():
            self.versions.setdefault(key, []).append((transaction.number, value))
        return "ok"

    def abort(self, name):
        del self.open[name]


def solve(operations):
    database = Database()
    answers = []
    for action, *arguments in operations:
        answer = getattr(database, action)(*arguments)
        if action in ("get", "commit"):
            answers.append(answer)
    return answers
