"""Reads the bank's CSV file of incoming payments."""

import csv
import io
from datetime import date

from billing.errors import InvalidInput
from billing.money import parse_amount
from billing.payments import Payment

COLUMNS = ["date", "reference", "customer", "amount"]


def read_payments(text: str) -> list[Payment]:
    reader = csv.reader(io.StringIO(text, newline=""))
    if [name.strip().lower() for name in next(reader, [])] != COLUMNS:
        raise InvalidInput(f"line 1: the columns must be {','.join(COLUMNS)}")
    payments = []
    for row in reader:
        if not row:
            continue
        try:
            payments.append(_payment([cell.strip() for cell in row]))
        except (InvalidInput, ValueError) as error:
            raise InvalidInput(f"line {reader.line_num}: {error}") from error
    return payments


def _payment(cells: list[str]) -> Payment:
    if len(cells) != len(COLUMNS):
        raise InvalidInput(f"expected {len(COLUMNS)} cells, found {len(cells)}")
    day, reference, customer, amount = cells
    return Payment(reference, customer, parse_amount(amount), date.fromisoformat(day))
