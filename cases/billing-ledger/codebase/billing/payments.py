"""Money that comes in, goes back, or is given up on."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from billing import postings
from billing.errors import Conflict
from billing.journal import Account, Journal
from billing.money import format_amount, require_positive


@dataclass(frozen=True)
class Payment:
    reference: str
    customer: str
    amount: int
    day: date

    def __post_init__(self) -> None:
        require_positive(self.amount, "a payment")


class Cashier:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._received: dict[str, Payment] = {}

    def receive(self, payments: Iterable[Payment]) -> int:
        """Post all the payments that are new, or none of them. Returns how many were new."""
        new: dict[str, Payment] = {}
        for payment in payments:
            known = self._received.get(payment.reference) or new.get(payment.reference)
            if known is None:
                new[payment.reference] = payment
            elif known != payment:
                raise Conflict(f"reference {payment.reference} belongs to another payment")
        for payment in new.values():
            memo = f"Payment {payment.reference}"
            entry = postings.for_payment(payment.amount)
            self._journal.post(payment.day, payment.customer, memo, entry)
        self._received.update(new)
        return len(new)

    def refund(self, customer: str, amount: int, on: date) -> None:
        require_positive(amount, "a refund")
        held = max(0, -self._owed(customer))
        if amount > held:
            raise Conflict(f"{customer} has only {format_amount(held)} in credit")
        self._journal.post(on, customer, "Refund", postings.for_refund(amount))

    def write_off(self, customer: str, amount: int, on: date) -> None:
        require_positive(amount, "a write-off")
        owed = max(0, self._owed(customer))
        if amount > owed:
            raise Conflict(f"{customer} owes only {format_amount(owed)}")
        self._journal.post(on, customer, "Write-off", postings.for_write_off(amount))

    def _owed(self, customer: str) -> int:
        return self._journal.balance(Account.RECEIVABLE, customer=customer)
