"""The double-entry journal. Entries are added, and never changed or removed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from billing.balances import RunningBalance
from billing.errors import UnbalancedEntry
from billing.money import format_amount


class Account(StrEnum):
    CASH = "cash"
    RECEIVABLE = "receivable"
    TAX_PAYABLE = "tax payable"
    PLAN_REVENUE = "plan revenue"
    USAGE_REVENUE = "usage revenue"
    DISCOUNTS = "discounts"
    ALLOWANCES = "allowances"
    BAD_DEBT = "bad debt"


@dataclass(frozen=True)
class Posting:
    """Debits are positive and credits are negative."""

    account: Account
    amount: int


def debit(account: Account, amount: int) -> Posting:
    return Posting(account, amount)


def credit(account: Account, amount: int) -> Posting:
    return Posting(account, -amount)


@dataclass(frozen=True)
class Entry:
    day: date
    customer: str
    memo: str
    postings: tuple[Posting, ...]

    def movement(self, account: Account) -> int:
        return sum(posting.amount for posting in self.postings if posting.account is account)


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        # Each account is followed once for each customer, and once, under None, as a whole.
        self._balances: defaultdict[tuple[Account, str | None], RunningBalance]
        self._balances = defaultdict(RunningBalance)

    def post(self, day: date, customer: str, memo: str, postings: Iterable[Posting]) -> Entry:
        entry = Entry(day, customer, memo, tuple(each for each in postings if each.amount))
        debits = sum(each.amount for each in entry.postings if each.amount > 0)
        credits = -sum(each.amount for each in entry.postings if each.amount < 0)
        if debits != credits:
            raise UnbalancedEntry(
                f"{memo}: debits {format_amount(debits)}, credits {format_amount(credits)}"
            )
        self._entries.append(entry)
        for posting in entry.postings:
            self._balances[posting.account, customer].add(day, posting.amount)
            self._balances[posting.account, None].add(day, posting.amount)
        return entry

    def balance(self, account: Account, on: date | None = None, customer: str | None = None) -> int:
        running = self._balances[account, customer]
        return running.current if on is None else running.at(on)

    def entries(self, customer: str | None = None) -> list[Entry]:
        """By date, and within a day in the order of posting."""
        chosen = (each for each in self._entries if customer in (None, each.customer))
        return sorted(chosen, key=lambda entry: entry.day)
