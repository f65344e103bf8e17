"""Cuts a published program into the starter and the checks that the judge runs."""

from workbench.errors import CaseError
from workbench.library.case import Code


def cut(broken: str, attempt: str | None, python: tuple[int, int] | None) -> Code:
    """Raises CaseError, in words for the user, if the broken program cannot be cut apart."""
    raise CaseError("imported programs cannot be cut apart yet")
