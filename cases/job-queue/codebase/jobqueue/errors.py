"""What the queue raises, and what a handler can raise to steer it."""


class QueueError(Exception):
    """The base of every error that the queue raises."""


class QueueClosed(QueueError):
    """The queue has not been started, or has been stopped."""


class UnknownTask(QueueError):
    """No handler is registered under that name."""


class UnknownJob(QueueError):
    """No job has that id."""


class NotDead(QueueError):
    """Only a dead job can be replayed."""


class DuplicateKey(QueueError):
    """Another unfinished job holds the key."""


class PermanentError(Exception):
    """Raised by a handler when trying again would not help."""
