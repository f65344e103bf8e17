"""What is for sale: plans, their metering and coupons."""

from collections.abc import Iterable
from dataclasses import dataclass

from billing.coupons import Coupon
from billing.errors import Conflict, InvalidInput, NotFound

INTERVALS = (1, 3, 6, 12)


@dataclass(frozen=True)
class Metering:
    """Usage beyond `included` in a period costs `price` for each `block` begun."""

    price: int
    included: int = 0
    block: int = 1

    def __post_init__(self) -> None:
        if self.price < 0 or self.included < 0 or self.block < 1:
            raise InvalidInput(f"impossible metering: {self}")

    def cost(self, used: int) -> int:
        extra = max(0, used - self.included)
        blocks = (extra + self.block - 1) // self.block
        return blocks * self.price


@dataclass(frozen=True)
class Plan:
    """`price` buys one seat for one period of `months` months."""

    code: str
    price: int
    months: int = 1
    metering: Metering | None = None

    def __post_init__(self) -> None:
        if self.price < 0:
            raise InvalidInput(f"plan {self.code}: the price is negative")
        if self.months not in INTERVALS:
            raise InvalidInput(f"plan {self.code}: months must be one of {INTERVALS}")


class Catalog:
    def __init__(self, plans: Iterable[Plan], coupons: Iterable[Coupon] = ()) -> None:
        self._plans: dict[str, Plan] = {}
        self._coupons: dict[str, Coupon] = {}
        for plan in plans:
            if plan.code in self._plans:
                raise Conflict(f"two plans are called {plan.code}")
            self._plans[plan.code] = plan
        for coupon in coupons:
            if coupon.code.upper() in self._coupons:
                raise Conflict(f"two coupons are called {coupon.code}")
            self._coupons[coupon.code.upper()] = coupon

    def plan(self, code: str) -> Plan:
        if code not in self._plans:
            raise NotFound(f"no plan {code}")
        return self._plans[code]

    def coupon(self, code: str) -> Coupon:
        """Customers type these, so their case does not matter."""
        if code.upper() not in self._coupons:
            raise NotFound(f"no coupon {code}")
        return self._coupons[code.upper()]
