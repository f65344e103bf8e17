"""A subscription and the steps of its life. Each step returns its next state."""

from dataclasses import dataclass, replace
from datetime import date

from billing.catalog import Plan
from billing.coupons import Coupon, Redemption
from billing.errors import Conflict, InvalidInput
from billing.periods import Period, nth_period


@dataclass(frozen=True)
class Subscription:
    id: str
    customer: str
    plan: Plan
    seats: int
    started: date
    cycle: int = 0
    redemptions: tuple[Redemption, ...] = ()
    changed: date = date.min
    ended: date | None = None

    def __post_init__(self) -> None:
        if self.seats < 1:
            raise InvalidInput("a subscription needs at least one seat")

    @property
    def period(self) -> Period:
        """The latest period that has been invoiced."""
        return nth_period(self.started, self.plan.months, self.cycle)

    @property
    def price(self) -> int:
        """The cost of a whole period, before any discount."""
        return self.plan.price * self.seats

    @property
    def coupon(self) -> Coupon | None:
        """The coupon that discounts the current period."""
        begun = [each for each in self.redemptions if each.cycle <= self.cycle]
        if not begun:
            return None
        latest = begun[-1]
        age = (self.cycle - latest.cycle) * self.plan.months
        return latest.coupon if latest.coupon.in_force(age) else None

    def is_due(self, on: date) -> bool:
        return self.ended is None and self.period.end <= on

    def renew(self) -> "Subscription":
        return replace(self, cycle=self.cycle + 1)

    def redeem(self, coupon: Coupon) -> "Subscription":
        self.require_active()
        redemption = Redemption(coupon, self.cycle + 1)
        return replace(self, redemptions=(*self.redemptions, redemption))

    def change(self, plan: Plan, seats: int, on: date) -> "Subscription":
        self.require_active()
        if plan.months != self.plan.months:
            raise Conflict(f"{plan.code} and {self.plan.code} renew at different intervals")
        if on not in self.period or on < self.changed:
            raise Conflict(f"{self.id} cannot be changed on {on}")
        return replace(self, plan=plan, seats=seats, changed=on)

    def cancel(self, on: date) -> "Subscription":
        self.require_active()
        if not max(self.period.start, self.changed) <= on <= self.period.end:
            raise Conflict(f"{self.id} cannot be cancelled on {on}")
        return replace(self, ended=on)

    def require_active(self) -> None:
        if self.ended is not None:
            raise Conflict(f"{self.id} ended on {self.ended}")
