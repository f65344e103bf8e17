"""Subscription billing on a double-entry journal."""

from billing.book import Book
from billing.catalog import Catalog, Metering, Plan
from billing.coupons import Coupon
from billing.errors import BillingError, Conflict, InvalidInput, NotFound, UnbalancedEntry
from billing.invoices import Invoice, Line, LineKind
from billing.journal import Account, Entry, Journal, Posting
from billing.money import format_amount, parse_amount
from billing.periods import Period
from billing.statements import Statement
from billing.tax import TaxTable

__all__ = [
    "Account",
    "BillingError",
    "Book",
    "Catalog",
    "Conflict",
    "Coupon",
    "Entry",
    "InvalidInput",
    "Invoice",
    "Journal",
    "Line",
    "LineKind",
    "Metering",
    "NotFound",
    "Period",
    "Plan",
    "Posting",
    "Statement",
    "TaxTable",
    "UnbalancedEntry",
    "format_amount",
    "parse_amount",
]
