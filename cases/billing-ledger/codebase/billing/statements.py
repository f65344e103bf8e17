"""A customer's statement of account."""

from dataclasses import dataclass
from datetime import date

from billing.errors import InvalidInput
from billing.journal import Account, Journal
from billing.money import format_amount
from billing.periods import ONE_DAY


@dataclass(frozen=True)
class Row:
    day: date
    memo: str
    amount: int


@dataclass(frozen=True)
class Statement:
    customer: str
    first: date
    last: date
    opening: int
    rows: tuple[Row, ...]

    @property
    def closing(self) -> int:
        return self.opening + sum(row.amount for row in self.rows)

    def render(self) -> str:
        rows = [
            Row(self.first, "Opening balance", self.opening),
            *self.rows,
            Row(self.last, "Closing balance", self.closing),
        ]
        body = [f"{row.day}  {row.memo:<32}{format_amount(row.amount):>12}" for row in rows]
        return "\n".join([f"Statement for {self.customer}", *body])


def prepare_statement(journal: Journal, customer: str, first: date, last: date) -> Statement:
    if last < first:
        raise InvalidInput(f"a statement cannot run from {first} back to {last}")
    opening = journal.balance(Account.RECEIVABLE, first - ONE_DAY, customer)
    rows = tuple(
        Row(entry.day, entry.memo, entry.movement(Account.RECEIVABLE))
        for entry in journal.entries(customer)
        if first <= entry.day <= last
    )
    return Statement(customer, first, last, opening, rows)
