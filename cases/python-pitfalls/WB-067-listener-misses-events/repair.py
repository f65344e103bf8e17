from collections import defaultdict, deque, namedtuple

Subscription = namedtuple("Subscription", "name topic once callback")


class Bus:
    def __init__(self):
        self.topics = defaultdict(list)
        self.subscriptions = {}
        self.events = deque()

    def on(self, name, topic, once, callback):
        if name not in self.subscriptions:
            subscription = Subscription(name, topic, once, callback)
            self.subscriptions[name] = subscription
            self.topics[topic].append(subscription)

    def off(self, name):
        subscription = self.subscriptions.pop(name, None)
        if subscription is not None:
            self.topics[subscription.topic].remove(subscription)

    def emit(self, topic):
        """Deliver an event, or queue it behind the one being delivered."""
        idle = not self.events
        self.events.append(topic)
        while idle and self.events:
            self.deliver(self.events[0])
            self.events.popleft()

    def deliver(self, topic):
        for subscription in list(self.topics[topic]):
            if self.subscriptions.get(subscription.name) is not subscription:
                continue
            if subscription.once:
                self.off(subscription.name)
            subscription.callback(subscription.name)


def solve(plugins, steps):
    bus = Bus()
    called = []

    def react(name):
        called.append(name)
        perform(plugins[name][2])

    def perform(actions):
        for action, subject in actions:
            if action == "on":
                topic, once, _ = plugins[subject]
                bus.on(subject, topic, once, react)
            elif action == "off":
                bus.off(subject)
            else:
                bus.emit(subject)

    perform(steps)
    return called
