def merge(known, message):
    """Fold one gossip message into the totals known for each server."""
    for server, (added, removed) in message.items():
        known_added, known_removed = known.get(server, (0, 0))
        known[server] = (max(known_added, added), max(known_removed, removed))


def solve(messages):
    known = {}
    counts = []
    for message in messages:
        merge(known, message)
        counts.append(sum(added - removed for added, removed in known.values()))
    return counts
