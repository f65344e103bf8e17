def encode(number):
    """Return the bytes of one number, lowest group first."""
    encoded = []
    while True:
        group = number & 0x7F
        number >>= 7
        if number in (0, -1):
            return [*encoded, group]
        encoded.append(group | 0x80)


def solve(numbers):
    return [byte for number in numbers for byte in encode(number)]
