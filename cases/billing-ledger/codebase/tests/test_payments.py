from datetime import date

import pytest

from billing import Account, Conflict, InvalidInput, NotFound

HEADER = "date,reference,customer,amount\n"


def test_a_payment_is_recorded_once(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    assert book.pay("C-1", 1000, date(2025, 1, 9), "TX-1") is True
    assert book.pay("C-1", 1000, date(2025, 1, 9), "TX-1") is False
    assert book.balance("C-1") == 2000


def test_a_reference_cannot_be_used_for_another_payment(book):
    book.pay("C-1", 1000, date(2025, 1, 9), "TX-1")
    with pytest.raises(Conflict):
        book.pay("C-1", 1001, date(2025, 1, 9), "TX-1")


def test_only_credit_can_be_refunded(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    book.pay("C-1", 3500, date(2025, 1, 9), "TX-1")
    with pytest.raises(Conflict):
        book.refund("C-1", 501, date(2025, 1, 10))
    book.refund("C-1", 500, date(2025, 1, 10))
    assert (book.balance("C-1"), book.journal.balance(Account.CASH)) == (0, 3000)


def test_only_debt_can_be_written_off(book):
    book.subscribe("C-1", "basic", date(2025, 1, 1))
    with pytest.raises(Conflict):
        book.write_off("C-1", 3001, date(2025, 6, 1))
    book.write_off("C-1", 3000, date(2025, 6, 1))
    assert (book.balance("C-1"), book.journal.balance(Account.BAD_DEBT)) == (0, 3000)


def test_a_bank_file_can_be_imported_twice(book):
    text = HEADER + "2025-01-09,TX-1,C-1,32.40\r\n\r\n2025-01-08, TX-2, C-2, 5\r\n"
    assert [book.import_payments(text), book.import_payments(text)] == [2, 0]
    assert (book.balance("C-1"), book.balance("C-2")) == (-3240, -500)


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ("9 January,TX-2,C-1,5.00", InvalidInput),
        ("2025-01-09,TX-2,C-9,5.00", NotFound),
        ("2025-01-09,TX-1,C-2,5.00", Conflict),
    ],
)
def test_one_bad_row_refuses_the_file(book, row, error):
    with pytest.raises(error):
        book.import_payments(HEADER + "2025-01-09,TX-1,C-1,32.40\n" + row)
    assert book.journal.entries() == []
