from calendar import monthrange
from datetime import date

PLAN_MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


def add_months(day, months):
    """Move a date by whole months, keeping it inside the month it lands in."""
    years, index = divmod(day.month - 1 + months, 12)
    year, month = day.year + years, index + 1
    length = monthrange(year, month)[1]
    if day.day == monthrange(day.year, day.month)[1]:
        return date(year, month, length)
    return date(year, month, min(day.day, length))


def charge_dates(signup, months, last):
    """Yield every charge date up to and including last."""
    due = signup
    while due <= last:
        yield due
        due = add_months(due, months)


def solve(signup, plan, first, last):
    signup, first, last = map(date.fromisoformat, (signup, first, last))
    charges = charge_dates(signup, PLAN_MONTHS[plan], last)
    return [due.isoformat() for due in charges if due >= first]
