from collections import defaultdict, deque


class Lot:
    """Shares that were bought together."""

    def __init__(self, shares, cost):
        self.shares = shares
        self.cost = cost

    def cost_of(self, shares):
        return self.cost * shares // self.shares

    def take(self, shares):
        """Remove shares from the lot and return their cost."""
        cost = self.cost_of(shares)
        self.shares -= shares
        self.cost -= cost
        return cost


class Position:
    """The lots of one symbol, oldest first."""

    def __init__(self):
        self.lots = deque()

    def shares(self):
        return sum(lot.shares for lot in self.lots)

    def cost(self):
        return sum(lot.cost_of(lot.shares) for lot in self.lots)

    def buy(self, shares, cost):
        self.lots.append(Lot(shares, cost))

    def split(self, ratio):
        for lot in self.lots:
            lot.shares *= ratio

    def sell(self, shares, proceeds):
        """Return the gain on a sale."""
        if shares > self.shares():
            return "SHORT"
        gain = proceeds
        while shares:
            oldest = self.lots[0]
            taken = min(shares, oldest.shares)
            gain -= oldest.take(taken)
            shares -= taken
            if not oldest.shares:
                self.lots.popleft()
        return gain


def solve(events):
    positions = defaultdict(Position)
    gains = []
    for kind, symbol, *details in events:
        position = positions[symbol]
        if kind == "buy":
            position.buy(*details)
        elif kind == "split":
            position.split(*details)
        else:
            gains.append(position.sell(*details))
    held = {
        symbol: [position.shares(), position.cost()]
        for symbol, position in positions.items()
        if position.lots
    }
    return [gains, held]
