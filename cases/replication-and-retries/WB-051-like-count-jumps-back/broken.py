def merge(known, message):
    """Fold one gossip message into the totals known for each server."""
    for server, (added, removed) in message.items():
        known[server] = (added, removed)


def solve(messages):
    known = {}
    counts = []
    for message in messages:
        merge(known, message)
        counts.append(sum(added - removed for added, removed in known.values()))
    return counts
