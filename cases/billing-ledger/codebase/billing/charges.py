"""Which lines each step in a subscription's life puts on an invoice."""

from datetime import date

from billing.invoices import Line, LineKind
from billing.periods import Period
from billing.proration import remaining_time, unused_time
from billing.subscriptions import Subscription
from billing.usage import UsageLog


def for_start(subscription: Subscription) -> list[Line]:
    return [_in_advance(subscription)]


def for_renewal(before: Subscription, after: Subscription, log: UsageLog) -> list[Line]:
    return [_in_advance(after), *_in_arrears(before, before.period, log)]


def for_change(before: Subscription, after: Subscription, on: date) -> list[Line]:
    return [unused_time(before, on), remaining_time(after, on)]


def for_cancellation(subscription: Subscription, on: date, log: UsageLog) -> list[Line]:
    served, rest = subscription.period.split(on)
    lines = [unused_time(subscription, on)] if rest.days else []
    return lines + _in_arrears(subscription, served, log)


def _in_advance(subscription: Subscription) -> Line:
    return remaining_time(subscription, subscription.period.start)


def _in_arrears(subscription: Subscription, period: Period, log: UsageLog) -> list[Line]:
    metering = subscription.plan.metering
    if metering is None:
        return []
    used = log.total(subscription.id, period.start, period.last_day)
    if not used:
        return []
    return [Line(LineKind.USAGE, "usage", period, used, metering.cost(used))]
