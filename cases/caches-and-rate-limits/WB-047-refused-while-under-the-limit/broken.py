from collections import deque


class SlidingWindow:
    """Allows at most `limit` requests in any `window` seconds."""

    def __init__(self, limit, window):
        self.limit = limit
        self.window = window
        self.times = deque()

    def admit(self, now):
        while self.times and self.times[0] <= now - self.window:
            self.times.popleft()
        if len(self.times) >= self.limit:
            return False
        self.times.append(now)
        return True


def solve(user_rule, site_rule, requests):
    site = SlidingWindow(*site_rule)
    users = {}
    decisions = []
    for now, user in requests:
        if user not in users:
            users[user] = SlidingWindow(*user_rule)
        windows = [users[user], site]
        decisions.append(all(window.admit(now) for window in windows))
    return decisions
