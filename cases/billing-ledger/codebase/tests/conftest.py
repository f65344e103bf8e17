import pytest

from billing import Book, Catalog, Coupon, Metering, Plan, TaxTable


@pytest.fixture
def book():
    """C-1 pays no tax, and C-2 pays 20%."""
    plans = [
        Plan("basic", 3000),
        Plan("team", 9000),
        Plan("api", 2000, metering=Metering(price=2, included=1000)),
        Plan("quarterly", 8400, months=3),
        Plan("yearly", 30000, months=12),
    ]
    coupons = [
        Coupon("HELLO", 10, months=3),
        Coupon("FIRSTYEAR", 20, months=12),
        Coupon("CHARITY", 50),
    ]
    taxes = TaxTable()
    taxes.set_rate("export", 0)
    taxes.set_rate("north", 2000)
    book = Book(Catalog(plans, coupons), taxes)
    book.add_customer("C-1", "export")
    book.add_customer("C-2", "north")
    return book
