from fractions import Fraction

DECIMALS = {"USD": 2, "EUR": 2, "JPY": 0, "KWD": 3}


def convert(amount, currency, home, rates):
    """Return the worth of an expense in the home currency."""
    if currency == home:
        return amount
    return round(amount * Fraction(rates[currency]))


def display(amount, currency):
    places = DECIMALS[currency]
    if not places:
        return f"{amount} {currency}"
    whole, part = divmod(amount, 10**places)
    return f"{whole}.{part:0{places}} {currency}"


def solve(expenses, home, rates):
    total = 0
    for amount, currency in expenses:
        if currency != home and currency not in rates:
            return "NO_RATE"
        total += convert(amount, currency, home, rates)
    return display(total, home)
