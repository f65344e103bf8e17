"""Errors whose message is fit for a dialog or for stderr."""


class WorkbenchError(Exception):
    """Something could not be done. The message names the cause and, where it can, the remedy."""


class CaseError(WorkbenchError):
    """The case itself is at fault, not the user's solution. Each argument is one problem."""

    def __str__(self) -> str:
        more = f" (and {len(self.args) - 1} more, which `verify` lists)" * (len(self.args) > 1)
        return f"{self.args[0]}{more}"
