class CuckooFilter:
    """Approximate set membership, with removal."""

    def __init__(self, size, slots, draws):
        self.buckets = [[] for _ in range(size)]
        self.slots = slots
        self.draws = draws

    def partner(self, index, fingerprint):
        """Return the other bucket in which this fingerprint may live."""
        return (index ^ fingerprint) % len(self.buckets)

    def candidates(self, fingerprint, home):
        return [home, self.partner(home, fingerprint)]

    def place(self, fingerprint, index):
        """Append to a bucket if it has room."""
        if len(self.buckets[index]) >= self.slots:
            return False
        self.buckets[index].append(fingerprint)
        return True

    def add(self, fingerprint, home):
        for index in self.candidates(fingerprint, home):
            if self.place(fingerprint, index):
                return True
        return self.relocate(fingerprint, home)

    def relocate(self, fingerprint, index):
        """Make room by moving fingerprints to their partner buckets."""
        for slot in self.draws:
            bucket = self.buckets[index]
            fingerprint, bucket[slot] = bucket[slot], fingerprint
            index = self.partner(index, fingerprint)
            if self.place(fingerprint, index):
                return True
        return False

    def has(self, fingerprint, home):
        indexes = self.candidates(fingerprint, home)
        return any(fingerprint in self.buckets[index] for index in indexes)

    def remove(self, fingerprint, home):
        for index in self.candidates(fingerprint, home):
            if fingerprint in self.buckets[index]:
                self.buckets[index].remove(fingerprint)
                return True
        return False


def solve(size, slots, draws, operations):
    cuckoo = CuckooFilter(size, slots, draws)
    actions = {"add": cuckoo.add, "has": cuckoo.has, "remove": cuckoo.remove}
    answers = [actions[name](fingerprint, home) for name, fingerprint, home in operations]
    return [answers, cuckoo.buckets]
