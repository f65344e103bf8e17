from collections import Counter

DELIVERY = 400
FREE_DELIVERY_FROM = 5000


class Pricing:
    """The prices and promotions under which an order was placed."""

    def __init__(self, items, coupon):
        self.prices = {name: price for name, (price, _, _) in items.items()}
        self.offers = {name for name, (_, _, offer) in items.items() if offer}
        self.coupon = coupon

    def line(self, name, quantity):
        free = quantity // 3 if name in self.offers else 0
        return self.prices[name] * (quantity - free)

    def discount(self, goods):
        if self.coupon is None:
            return 0
        minimum, percent = self.coupon
        return goods * percent // 100 if goods >= minimum else 0

    def total(self, basket):
        """Return the price of a basket, delivery included."""
        if not basket.total():
            return 0
        goods = sum(self.line(name, quantity) for name, quantity in basket.items())
        goods -= self.discount(goods)
        return goods if goods >= FREE_DELIVERY_FROM else goods + DELIVERY


class Order:
    """A paid order and the goods that the customer still has."""

    def __init__(self, pricing, basket):
        self.pricing = pricing
        self.kept = Counter(basket)

    def holds(self, parcel):
        return all(quantity <= self.kept[name] for name, quantity in parcel.items())

    def take_back(self, parcel):
        """Accept a parcel and return its refund."""
        before = self.pricing.total(self.kept)
        self.kept -= Counter(parcel)
        return max(before - self.pricing.total(self.kept), 0)


def solve(items, coupon, returns):
    basket = {name: quantity for name, (_, quantity, _) in items.items()}
    order = Order(Pricing(items, coupon), basket)
    results = []
    for parcel in returns:
        results.append(order.take_back(parcel) if order.holds(parcel) else "REJECTED")
    return results
