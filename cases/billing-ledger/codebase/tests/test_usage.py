from datetime import date

import pytest

from billing import Conflict, LineKind, Metering


def charged(invoice):
    return [(x.quantity, x.amount) for x in invoice.lines if x.kind is LineKind.USAGE]


def test_each_block_begun_is_paid_for():
    metering = Metering(price=50, included=100, block=10)
    assert [metering.cost(used) for used in (0, 100, 101, 110, 111)] == [0, 0, 50, 50, 100]


def test_usage_is_charged_on_the_next_renewal(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1))
    book.record_usage(subscription, 900, date(2025, 1, 1))
    book.record_usage(subscription, 400, date(2025, 1, 20))
    [renewal] = book.run(date(2025, 2, 1))
    assert charged(renewal) == [(1300, 600)]


def test_a_late_run_keeps_the_periods_apart(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1))
    book.record_usage(subscription, 800, date(2025, 1, 31))
    book.record_usage(subscription, 1100, date(2025, 2, 1))
    issued = book.run(date(2025, 3, 3))
    assert [charged(invoice) for invoice in issued] == [[(800, 0)], [(1100, 200)]]


def test_the_last_invoice_charges_the_last_usage(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1))
    book.record_usage(subscription, 1500, date(2025, 1, 12))
    assert book.cancel(subscription, date(2025, 2, 1)).total == 1000


def test_usage_is_not_discounted(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1), coupon="CHARITY")
    book.record_usage(subscription, 1500, date(2025, 1, 12))
    [renewal] = book.run(date(2025, 2, 1))
    assert (renewal.subtotal, renewal.discount) == (3000, 1000)


def test_a_period_that_has_been_charged_takes_no_more_usage(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1))
    book.run(date(2025, 2, 1))
    with pytest.raises(Conflict):
        book.record_usage(subscription, 5, date(2025, 1, 31))


def test_usage_is_reported_for_the_days_asked_for(book):
    subscription = book.subscribe("C-1", "api", date(2025, 1, 1))
    for day, quantity in [(4, 1), (5, 20), (10, 300), (11, 4000)]:
        book.record_usage(subscription, quantity, date(2025, 1, day))
    assert book.usage(subscription, date(2025, 1, 5), date(2025, 1, 10)) == 320
