"""Figures for the finance team."""

from collections.abc import Iterable
from datetime import date

from billing.invoices import Invoice
from billing.journal import Account, Journal
from billing.money import share
from billing.subscriptions import Subscription


def trial_balance(journal: Journal, on: date | None) -> dict[Account, int]:
    balances = {account: journal.balance(account, on) for account in Account}
    return {account: amount for account, amount in balances.items() if amount}


def overdue(journal: Journal, invoices: Iterable[Invoice], on: date) -> dict[str, int]:
    """What each customer owes, apart from the invoices that they still have time to pay."""
    not_yet_due: dict[str, int] = {}
    for invoice in invoices:
        not_yet_due.setdefault(invoice.customer, 0)
        if invoice.total > 0 and invoice.day <= on <= invoice.due:
            not_yet_due[invoice.customer] += invoice.total
    late = {
        customer: journal.balance(Account.RECEIVABLE, on, customer) - amount
        for customer, amount in not_yet_due.items()
    }
    return {customer: amount for customer, amount in late.items() if amount > 0}


def recurring_revenue(subscriptions: Iterable[Subscription]) -> int:
    """What the active subscriptions bring in a month, without usage or tax."""
    total = 0
    for subscription in subscriptions:
        if subscription.ended is not None:
            continue
        price = subscription.price
        if coupon := subscription.coupon:
            price -= coupon.discount_on(price)
        total += share(price, 1, subscription.plan.months)
    return total
