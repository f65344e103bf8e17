def byte_length(text):
    return len(text.encode("utf-8"))


def solve(text, limit, marker):
    """Shorten text to fit a field, showing where it was cut."""
    if byte_length(text) <= limit:
        return text
    room = limit - byte_length(marker)
    if room < 0:
        return ""
    prefix = text.encode("utf-8")[:room].decode("utf-8", errors="ignore")
    return prefix + marker
