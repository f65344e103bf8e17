class Breaker:
    """Stops calls to a failing service, and later lets a few through to test it."""

    def __init__(self, threshold, cooldown, trials):
        self.threshold = threshold
        self.cooldown = cooldown
        self.trials = trials
        self.running = {}
        self.enter("closed", None)

    def enter(self, state, now):
        self.state = state
        self.since = now
        self.period = object()
        self.failures = 0
        self.successes = 0
        self.permits = self.trials

    def start(self, call, now):
        if self.state == "open":
            if now - self.since < self.cooldown:
                return False
            self.enter("half-open", now)
        if self.state == "half-open":
            if self.permits == 0:
                return False
            self.permits -= 1
        self.running[call] = self.period
        return True

    def finish(self, call, succeeded, now):
        if self.running.pop(call, None) is not self.period:
            return
        if succeeded:
            self.failures = 0
            self.successes += 1
            if self.state == "half-open" and self.successes == self.trials:
                self.enter("closed", now)
        else:
            self.failures += 1
            if self.state == "half-open" or self.failures == self.threshold:
                self.enter("open", now)

    def cancel(self, call):
        period = self.running.pop(call, None)
        if period is self.period and self.state == "half-open":
            self.permits += 1


def solve(threshold, cooldown, trials, events):
    breaker = Breaker(threshold, cooldown, trials)
    admitted = []
    for now, kind, call in events:
        if kind == "start":
            admitted.append(breaker.start(call, now))
        elif kind == "cancel":
            breaker.cancel(call)
        else:
            breaker.finish(call, kind == "ok", now)
    return admitted
