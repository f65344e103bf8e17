"""Errors whose message is fit for a dialog or for stderr."""


class WorkbenchError(Exception):
    """Something could not be done. The message names the cause and, where it can, the remedy."""


class CaseError(WorkbenchError):
    """The case itself is at fault, not the user's solution."""
