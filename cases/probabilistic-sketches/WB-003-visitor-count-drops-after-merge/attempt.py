HASH_BITS = 8


def precision(registers):
    """Return how many bits of a hash pick the register."""
    return len(registers).bit_length() - 1


def leading_rank(bits, width):
    """Return 1 plus the number of leading zeros in a field of this width."""
    return width - bits.bit_length() + 1


def add(registers, value):
    width = HASH_BITS - precision(registers)
    index, rest = divmod(value, 1 << width)
    registers[index] = max(registers[index], leading_rank(rest, width))


def fold(registers, merged):
    """Take a sketch into merged, which has at most as many registers."""
    shift = precision(registers) - precision(merged)
    for index, rank in enumerate(registers):
        target = index >> shift
        if rank:
            rank += shift
        merged[target] = max(merged[target], rank)


def solve(sketches, hashes):
    merged = [0] * min(len(registers) for registers in sketches)
    for registers in sketches:
        fold(registers, merged)
    for value in hashes:
        add(merged, value)
    return merged
