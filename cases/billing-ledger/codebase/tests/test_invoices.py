from datetime import date

import pytest

from billing import NotFound


def test_tax_is_charged_after_the_discount(book):
    book.subscribe("C-2", "basic", date(2025, 1, 1), coupon="HELLO")
    [invoice] = book.invoices("C-2")
    assert (invoice.discount, invoice.tax, invoice.total) == (300, 540, 3240)


def test_the_invoice_date_decides_the_tax_rate(book):
    book.taxes.set_rate("north", 2150, since=date(2025, 3, 1))
    book.subscribe("C-2", "basic", date(2025, 1, 1))
    assert [invoice.tax for invoice in book.run(date(2025, 3, 5))] == [600, 645]


def test_a_region_without_a_rate_cannot_be_invoiced(book):
    book.add_customer("C-3", "south")
    with pytest.raises(NotFound):
        book.subscribe("C-3", "basic", date(2025, 1, 1))
    assert book.invoices("C-3") == []


def test_the_terms_decide_the_due_date(book):
    book.add_customer("C-3", "north", terms=30)
    book.subscribe("C-3", "basic", date(2025, 2, 1))
    assert book.invoices("C-3")[0].due == date(2025, 3, 3)


def test_an_invoice_is_rendered_line_by_line(book):
    book.subscribe("C-2", "basic", date(2025, 1, 1), seats=2, coupon="HELLO")
    text = book.invoices("C-2")[0].render()
    assert [" ".join(line.split()) for line in text.splitlines()] == [
        "Invoice INV-0001 for C-2, 2025-01-01",
        "2 x basic, 2025-01-01 to 2025-01-31 60.00",
        "Discount -6.00",
        "Tax 10.80",
        "Total 64.80",
    ]
