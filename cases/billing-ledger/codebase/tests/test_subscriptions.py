from datetime import date

import pytest

from billing import Conflict, InvalidInput, NotFound, Period


def test_the_first_period_is_invoiced_at_once(book):
    book.subscribe("C-1", "basic", date(2025, 1, 15), seats=3)
    [invoice] = book.invoices("C-1")
    [line] = invoice.lines
    assert line.period == Period(date(2025, 1, 15), date(2025, 2, 15))
    assert (line.quantity, invoice.total) == (3, 9000)


def test_a_period_is_renewed_once_and_not_early(book):
    book.subscribe("C-1", "basic", date(2025, 1, 15))
    assert book.run(date(2025, 2, 14)) == []
    assert len(book.run(date(2025, 2, 15))) == 1
    assert book.run(date(2025, 2, 15)) == []


def test_a_late_run_catches_up(book):
    book.subscribe("C-1", "quarterly", date(2025, 1, 1))
    issued = book.run(date(2025, 8, 20))
    assert [invoice.day for invoice in issued] == [date(2025, 4, 1), date(2025, 7, 1)]


def test_a_subscription_cancelled_at_the_end_of_its_period_is_not_renewed(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 1, 1))
    assert book.cancel(subscription, date(2025, 2, 1)) is None
    assert book.run(date(2025, 6, 1)) == []
    with pytest.raises(Conflict):
        book.cancel(subscription, date(2025, 2, 1))


def test_a_subscription_needs_a_seat(book):
    with pytest.raises(InvalidInput):
        book.subscribe("C-1", "basic", date(2025, 1, 1), seats=0)


@pytest.mark.parametrize(("customer", "plan"), [("C-9", "basic"), ("C-1", "gold")])
def test_an_unknown_customer_or_plan_starts_nothing(book, customer, plan):
    with pytest.raises(NotFound):
        book.subscribe(customer, plan, date(2025, 1, 1))
    assert book.run(date(2025, 2, 1)) == []
