from datetime import date

import pytest

from billing import Account, Journal, Posting, UnbalancedEntry


def receive(journal, day, amount, customer="C-1"):
    postings = [Posting(Account.CASH, amount), Posting(Account.RECEIVABLE, -amount)]
    journal.post(day, customer, "Payment", postings)


def test_an_entry_must_balance():
    journal = Journal()
    with pytest.raises(UnbalancedEntry):
        journal.post(date(2025, 1, 1), "C-1", "Typo", [Posting(Account.CASH, 100)])
    assert journal.entries() == []


def test_a_balance_runs_to_the_end_of_its_day():
    journal = Journal()
    receive(journal, date(2025, 1, 31), 1)
    receive(journal, date(2025, 3, 10), 20)
    receive(journal, date(2025, 3, 11), 300)
    assert journal.balance(Account.CASH, date(2025, 3, 10)) == 21
    assert journal.balance(Account.CASH) == 321


def test_a_balance_can_be_for_one_customer():
    journal = Journal()
    receive(journal, date(2025, 1, 5), 1, "C-1")
    receive(journal, date(2025, 1, 5), 20, "C-2")
    assert journal.balance(Account.CASH, customer="C-2") == 20


def test_entries_count_by_their_date():
    journal = Journal()
    receive(journal, date(2025, 2, 3), 1)
    assert journal.balance(Account.CASH, date(2025, 2, 5)) == 1
    receive(journal, date(2025, 1, 30), 20)
    assert journal.balance(Account.CASH, date(2025, 2, 5)) == 21
    assert [entry.day.month for entry in journal.entries()] == [1, 2]


def test_an_old_entry_changes_every_later_balance():
    journal = Journal()
    days = [date(2025, month, 15) for month in (1, 2, 3, 4)]
    assert [journal.balance(Account.CASH, day) for day in days] == [0, 0, 0, 0]
    receive(journal, date(2025, 1, 20), 5)
    assert [journal.balance(Account.CASH, day) for day in days] == [0, 5, 5, 5]


def test_days_given_back_are_posted_as_an_allowance(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 4, 1))
    book.cancel(subscription, date(2025, 4, 21))
    assert book.journal.balance(Account.ALLOWANCES) == 1000
    assert book.balance("C-1") == 2000


def test_an_invoice_is_posted_to_its_accounts(book):
    book.subscribe("C-2", "basic", date(2025, 1, 1), coupon="HELLO")
    [entry] = book.journal.entries()
    assert {posting.account: posting.amount for posting in entry.postings} == {
        Account.RECEIVABLE: 3240,
        Account.DISCOUNTS: 300,
        Account.PLAN_REVENUE: -3000,
        Account.TAX_PAYABLE: -540,
    }
