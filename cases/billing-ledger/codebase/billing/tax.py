"""Sales tax by region and date."""

from datetime import date

from billing.errors import InvalidInput, NotFound
from billing.money import share

BASIS_POINTS = 10_000


class TaxTable:
    """Rates in basis points: 1950 is 19.5%."""

    def __init__(self) -> None:
        self._rates: dict[str, dict[date, int]] = {}

    def set_rate(self, region: str, rate: int, since: date = date.min) -> None:
        if not 0 <= rate <= BASIS_POINTS:
            raise InvalidInput(f"a tax rate is from 0 to {BASIS_POINTS} basis points, not {rate}")
        self._rates.setdefault(region, {})[since] = rate

    def rate(self, region: str, on: date) -> int:
        history = self._rates.get(region, {})
        begun = [since for since in history if since <= on]
        if not begun:
            raise NotFound(f"no tax rate for {region} on {on}")
        return history[max(begun)]


def tax_on(amount: int, rate: int) -> int:
    return share(amount, rate, BASIS_POINTS)
