from datetime import date

import pytest

from billing import Coupon, InvalidInput


def discounts(book):
    return [invoice.discount for invoice in book.invoices("C-1")]


def test_a_coupon_runs_out(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1), coupon="HELLO")
    book.run(date(2025, 5, 1))
    assert discounts(book) == [300, 300, 300, 0, 0]


def test_a_coupon_runs_out_on_a_longer_plan(book):
    book.subscribe("C-1", "quarterly", date(2025, 1, 1), coupon="FIRSTYEAR")
    book.run(date(2026, 1, 1))
    assert discounts(book) == [1680, 1680, 1680, 1680, 0]


def test_a_coupon_without_months_is_for_good(book):
    book.subscribe("C-1", "yearly", date(2025, 1, 1), coupon="CHARITY")
    book.run(date(2027, 1, 1))
    assert discounts(book) == [15000, 15000, 15000]


def test_a_redeemed_coupon_takes_over_from_the_next_period(book):
    subscription = book.subscribe("C-1", "basic", date(2025, 1, 1), coupon="CHARITY")
    book.redeem(subscription, "HELLO")
    book.run(date(2025, 5, 1))
    assert discounts(book) == [1500, 300, 300, 300, 0]


def test_codes_ignore_case(book):
    book.subscribe("C-1", "yearly", date(2025, 1, 1), coupon="FirstYear")
    assert discounts(book) == [6000]


def test_a_coupon_cannot_take_off_more_than_everything():
    with pytest.raises(InvalidInput):
        Coupon("GREEDY", 101)
