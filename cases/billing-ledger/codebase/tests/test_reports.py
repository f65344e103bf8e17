from datetime import date

from billing import Account


def test_a_statement_carries_on_from_the_days_before_it(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    book.subscribe("C-2", "team", date(2025, 1, 1))
    book.run(date(2025, 3, 1))
    book.pay("C-1", 2500, date(2025, 2, 28), "TX-1")
    statement = book.statement("C-1", date(2025, 2, 1), date(2025, 2, 28))
    assert [row.amount for row in statement.rows] == [3000, -2500]
    assert (statement.opening, statement.closing) == (3000, 3500)


def test_a_statement_is_rendered_row_by_row(book):
    book.subscribe("C-1", "basic", date(2025, 1, 5))
    text = book.statement("C-1", date(2025, 1, 1), date(2025, 1, 31)).render()
    assert [" ".join(line.split()) for line in text.splitlines()] == [
        "Statement for C-1",
        "2025-01-01 Opening balance 0.00",
        "2025-01-05 INV-0001 30.00",
        "2025-01-31 Closing balance 30.00",
    ]


def test_an_invoice_is_overdue_from_the_day_after_it_is_due(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    assert book.overdue(date(2025, 1, 15)) == {}
    assert book.overdue(date(2025, 1, 16)) == {"C-1": 3000}


def test_payments_settle_the_oldest_debt_first(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    book.run(date(2025, 2, 1))
    book.pay("C-1", 2000, date(2025, 2, 3), "TX-1")
    assert book.overdue(date(2025, 2, 5)) == {"C-1": 1000}


def test_the_trial_balance_leaves_out_empty_accounts(book):
    book.subscribe("C-2", "basic", date(2025, 1, 1))
    book.pay("C-2", 3600, date(2025, 1, 9), "TX-1")
    assert book.trial_balance(date(2025, 1, 31)) == {
        Account.CASH: 3600,
        Account.PLAN_REVENUE: -3000,
        Account.TAX_PAYABLE: -600,
    }


def test_recurring_revenue_is_by_the_month_and_after_discounts(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1), seats=2, coupon="HELLO")
    book.subscribe("C-2", "yearly", date(2025, 1, 1))
    leaver = book.subscribe("C-2", "team", date(2025, 1, 1))
    book.cancel(leaver, date(2025, 2, 1))
    assert book.recurring_revenue() == 5400 + 2500
