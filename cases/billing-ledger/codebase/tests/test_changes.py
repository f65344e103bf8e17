from datetime import date

import pytest

from billing import Conflict, LineKind


def test_an_upgrade_charges_the_difference_for_the_days_left(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 4, 1))
    invoice = book.change(subscription, date(2025, 4, 21), plan="team")
    assert [(line.kind, line.amount) for line in invoice.lines] == [
        (LineKind.UNUSED, -1000),
        (LineKind.PLAN, 3000),
    ]
    assert invoice.total == 2000


def test_the_renewal_after_a_change_is_at_the_new_price(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 4, 1))
    book.change(subscription, date(2025, 4, 21), seats=4)
    [renewal] = book.run(date(2025, 5, 1))
    assert renewal.total == 12000


def test_cancelling_early_gives_a_credit_note(book):
    subscription = book.subscribe("C-2", "basic", date(2025, 4, 1), coupon="CHARITY")
    note = book.cancel(subscription, date(2025, 4, 11))
    assert (note.subtotal, note.discount, note.tax, note.total) == (-2000, -1000, -200, -1200)


def test_a_change_must_fall_in_the_current_period(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 4, 1))
    with pytest.raises(Conflict):
        book.change(subscription, date(2025, 5, 1), plan="team")


def test_a_change_keeps_the_interval(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 4, 1))
    with pytest.raises(Conflict):
        book.change(subscription, date(2025, 4, 21), plan="yearly")
