"""Invoices and their lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from billing.coupons import Coupon
from billing.customers import Customer
from billing.money import format_amount
from billing.periods import Period
from billing.tax import tax_on


class LineKind(StrEnum):
    PLAN = "plan"
    UNUSED = "unused"
    USAGE = "usage"


@dataclass(frozen=True)
class Line:
    """`amount` is what the line adds to the subtotal."""

    kind: LineKind
    label: str
    period: Period
    quantity: int
    amount: int


@dataclass(frozen=True)
class Invoice:
    number: str
    customer: str
    subscription: str
    day: date
    due: date
    lines: tuple[Line, ...]
    discount: int
    tax: int

    @property
    def subtotal(self) -> int:
        return sum(line.amount for line in self.lines)

    @property
    def total(self) -> int:
        return self.subtotal - self.discount + self.tax

    def render(self) -> str:
        title = "Credit note" if self.total < 0 else "Invoice"
        rows = [(f"{x.quantity} x {x.label}, {x.period}", x.amount) for x in self.lines]
        if self.discount:
            rows.append(("Discount", -self.discount))
        rows += [("Tax", self.tax), ("Total", self.total)]
        heading = f"{title} {self.number} for {self.customer}, {self.day}"
        body = [f"{label:<56}{format_amount(amount):>12}" for label, amount in rows]
        return "\n".join([heading, *body])


def draw_up(
    number: str,
    customer: Customer,
    subscription: str,
    day: date,
    lines: Sequence[Line],
    coupon: Coupon | None,
    tax_rate: int,
) -> Invoice:
    """Work out the discount and the tax on some lines. Each is rounded once."""
    subtotal = sum(line.amount for line in lines)
    discountable = sum(line.amount for line in lines if line.kind is not LineKind.USAGE)
    discount = coupon.discount_on(discountable) if coupon else 0
    return Invoice(
        number=number,
        customer=customer.id,
        subscription=subscription,
        day=day,
        due=customer.due_date(day),
        lines=tuple(lines),
        discount=discount,
        tax=tax_on(subtotal - discount, tax_rate),
    )
