MODULUS = 256


def advance(number, steps=1):
    return (number + steps) % MODULUS


class Receiver:
    """Holds packets that arrive early until those before them are dealt with."""

    def __init__(self, first, window):
        self.expected = first
        self.window = window
        self.held = set()

    def packet(self, number):
        """Take in a packet, and return what can now be played."""
        if (number - self.expected) % MODULUS >= self.window:
            return "outside"
        if number in self.held:
            return "duplicate"
        self.held.add(number)
        return self.release()

    def timeout(self):
        """Stop waiting for the packets that are holding up the rest."""
        if self.held:
            self.expected = min(self.held)
        return self.release()

    def missing(self):
        """Return the numbers that the sender should be asked for again."""
        confirmed, gap = [], []
        for steps in range(self.window):
            number = advance(self.expected, steps)
            if number in self.held:
                confirmed.extend(gap)
                gap = []
            else:
                gap.append(number)
        return confirmed

    def release(self):
        released = []
        while self.expected in self.held:
            self.held.remove(self.expected)
            released.append(self.expected)
            self.expected = advance(self.expected)
        return released


def solve(first, window, events):
    receiver = Receiver(first, window)
    handlers = {
        "packet": receiver.packet,
        "timeout": receiver.timeout,
        "missing": receiver.missing,
    }
    return [handlers[kind](*arguments) for kind, *arguments in events]
