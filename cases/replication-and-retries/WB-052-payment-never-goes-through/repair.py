class Ledger:
    """One account, which may not be overdrawn."""

    def __init__(self, balance):
        self.balance = balance

    def post(self, change, online):
        if not online:
            return 503, None
        if self.balance + change < 0:
            return 402, self.balance
        self.balance += change
        return 200, self.balance


class Gateway:
    """Makes requests safe to repeat, by idempotency key."""

    def __init__(self, ledger):
        self.ledger = ledger
        self.seen = {}

    def handle(self, key, change, online):
        if key in self.seen:
            first_change, status, body = self.seen[key]
            return [status, body] if change == first_change else [409, None]
        status, body = self.ledger.post(change, online)
        if status != 503:
            self.seen[key] = (change, status, body)
        return [status, body]


def solve(balance, requests):
    gateway = Gateway(Ledger(balance))
    return [gateway.handle(*request) for request in requests]
