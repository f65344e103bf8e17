"""Which accounts each kind of document is posted to."""

from billing.invoices import Invoice, Line, LineKind
from billing.journal import Account, Posting, credit, debit


def for_invoice(invoice: Invoice) -> list[Posting]:
    return [
        debit(Account.RECEIVABLE, invoice.total),
        debit(Account.DISCOUNTS, invoice.discount),
        credit(Account.TAX_PAYABLE, invoice.tax),
        *(_for_line(line) for line in invoice.lines),
    ]


def for_payment(amount: int) -> list[Posting]:
    return [debit(Account.CASH, amount), credit(Account.RECEIVABLE, amount)]


def for_refund(amount: int) -> list[Posting]:
    return [debit(Account.RECEIVABLE, amount), credit(Account.CASH, amount)]


def for_write_off(amount: int) -> list[Posting]:
    return [debit(Account.BAD_DEBT, amount), credit(Account.RECEIVABLE, amount)]


def _for_line(line: Line) -> Posting:
    match line.kind:
        case LineKind.PLAN:
            return credit(Account.PLAN_REVENUE, line.amount)
        case LineKind.USAGE:
            return credit(Account.USAGE_REVENUE, line.amount)
        case LineKind.UNUSED:
            return debit(Account.ALLOWANCES, -line.amount)
