from collections import deque


class SlidingWindow:
    """Allows at most `limit` requests in any `window` seconds."""

    def __init__(self, limit, window):
        self.limit = limit
        self.window = window
        self.times = deque()

    def has_room(self, now):
        while self.times and self.times[0] <= now - self.window:
            self.times.popleft()
        return len(self.times) < self.limit

    def record(self, now):
        self.times.append(now)


def solve(user_rule, site_rule, requests):
    site = SlidingWindow(*site_rule)
    users = {}
    decisions = []
    for now, user in requests:
        if user not in users:
            users[user] = SlidingWindow(*user_rule)
        windows = [users[user], site]
        accepted = all(window.has_room(now) for window in windows)
        if accepted:
            for window in windows:
                window.record(now)
        decisions.append(accepted)
    return decisions
