"""Percentage discounts, for a limited time or for good."""

from dataclasses import dataclass

from billing.errors import InvalidInput
from billing.money import share


@dataclass(frozen=True)
class Coupon:
    code: str
    percent: int
    months: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.percent <= 100:
            raise InvalidInput(f"coupon {self.code}: percent must be from 1 to 100")
        if self.months is not None and self.months < 1:
            raise InvalidInput(f"coupon {self.code}: months must be at least 1")

    def in_force(self, age: int) -> bool:
        """Whether the coupon still gives a discount at this age."""
        return self.months is None or age < self.months

    def discount_on(self, amount: int) -> int:
        return share(amount, self.percent, 100)


@dataclass(frozen=True)
class Redemption:
    """A coupon on one subscription, and the cycle in which it takes effect."""

    coupon: Coupon
    cycle: int
