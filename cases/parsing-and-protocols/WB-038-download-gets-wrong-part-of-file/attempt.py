def byte_range(header, size):
    """Return the first and last bytes to serve."""
    start, _, end = header.removeprefix("bytes=").partition("-")
    if not start:
        return size - int(end), size - 1
    first = int(start)
    last = min(int(end), size - 1) if end else size - 1
    return first, last


def solve(header, size):
    """Return the status and the Content-Range for a range request."""
    first, last = byte_range(header, size)
    if first > last:
        return [416, f"bytes */{size}"]
    return [206, f"bytes {first}-{last}/{size}"]
