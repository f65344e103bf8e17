"""The errors that the package raises."""


class BillingError(Exception):
    """Base of every error below."""


class InvalidInput(BillingError):
    """A value that can never be right, such as a negative payment."""


class NotFound(BillingError):
    """An id or code that the book does not know."""


class Conflict(BillingError):
    """A request that clashes with what has already happened."""


class UnbalancedEntry(BillingError):
    """A journal entry whose debits and credits differ."""
