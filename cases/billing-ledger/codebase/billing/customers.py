"""Who is billed, where they are taxed and how long they have to pay."""

from dataclasses import dataclass
from datetime import date, timedelta

from billing.errors import InvalidInput


@dataclass(frozen=True)
class Customer:
    id: str
    region: str
    terms: int

    def __post_init__(self) -> None:
        if self.terms < 0:
            raise InvalidInput(f"customer {self.id}: terms cannot be negative")

    def due_date(self, invoiced: date) -> date:
        return invoiced + timedelta(days=self.terms)
