"""Prices for part of a period, by the day."""

from datetime import date

from billing.invoices import Line, LineKind
from billing.money import share
from billing.subscriptions import Subscription


def remaining_time(subscription: Subscription, on: date) -> Line:
    """The charge for the current period from `on` onwards."""
    period = subscription.period
    _, rest = period.split(on)
    amount = share(subscription.price, rest.days, period.days)
    return Line(LineKind.PLAN, subscription.plan.code, rest, subscription.seats, amount)


def unused_time(subscription: Subscription, on: date) -> Line:
    """The line that gives that charge back."""
    charge = remaining_time(subscription, on)
    label = f"unused {charge.label}"
    return Line(LineKind.UNUSED, label, charge.period, charge.quantity, -charge.amount)
