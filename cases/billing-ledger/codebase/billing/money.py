"""Amounts of money, which are whole cents everywhere in the package."""

import re

from billing.errors import InvalidInput

_AMOUNT = re.compile(r"(-?)([0-9]+)(?:\.([0-9]{1,2}))?")


def share(amount: int, part: int, whole: int) -> int:
    """`part / whole` of an amount, to the nearest cent.

    Halves go away from zero, so that a credit mirrors the charge that it undoes.
    """
    cents, rest = divmod(abs(amount) * part, whole)
    if 2 * rest >= whole:
        cents += 1
    return cents if amount >= 0 else -cents


def parse_amount(text: str) -> int:
    """The cents in text such as "49", "49.5" or "-0.05"."""
    match = _AMOUNT.fullmatch(text.strip())
    if match is None:
        raise InvalidInput(f"not an amount: {text!r}")
    sign, units, decimals = match.groups(default="")
    cents = int(units) * 100 + int(decimals.ljust(2, "0"))
    return -cents if sign else cents


def format_amount(cents: int) -> str:
    units, decimals = divmod(abs(cents), 100)
    sign = "-" if cents < 0 else ""
    return f"{sign}{units}.{decimals:02d}"


def require_positive(amount: int, what: str) -> None:
    if amount <= 0:
        raise InvalidInput(f"{what} must be positive, not {format_amount(amount)}")
