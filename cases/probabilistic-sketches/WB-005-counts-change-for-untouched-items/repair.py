class PackedCounters:
    """An array of small counters, stored several to a byte."""

    def __init__(self, size, bits):
        self.bits = bits
        self.mask = (1 << bits) - 1
        self.data = bytearray((size * bits + 7) // 8)

    def locate(self, position):
        """Return a counter's byte, and its offset within that byte."""
        return divmod(position * self.bits, 8)

    def get(self, position):
        byte, shift = self.locate(position)
        return (self.data[byte] >> shift) & self.mask

    def bump(self, position, step):
        if self.get(position) == self.mask:
            return
        byte, shift = self.locate(position)
        self.data[byte] += step << shift


class CountingBloom:
    """A Bloom filter from which items can be removed."""

    def __init__(self, size, bits, k):
        self.size = size
        self.k = k
        self.counters = PackedCounters(size, bits)

    def positions(self, item):
        start, stride = item
        return {(start + i * stride) % self.size for i in range(self.k)}

    def count(self, item):
        return min(self.counters.get(position) for position in self.positions(item))

    def add(self, item):
        for position in self.positions(item):
            self.counters.bump(position, 1)

    def remove(self, item):
        if self.count(item) == 0:
            return False
        for position in self.positions(item):
            self.counters.bump(position, -1)
        return True


def solve(size, bits, k, operations):
    bloom = CountingBloom(size, bits, k)
    answers = []
    for operation in operations:
        match operation:
            case ["add", item, times]:
                for _ in range(times):
                    bloom.add(item)
            case ["remove", item]:
                answers.append(bloom.remove(item))
            case ["count", item]:
                answers.append(bloom.count(item))
    return answers
