from calendar import monthrange
from datetime import date

from hypothesis import strategies as st

MONTHS = [(year, month) for year in range(2022, 2033) for month in range(1, 13)]
days = st.sampled_from([1, 15, 27, 28, 29, 30, 31])


def day_in(index, day):
    year, month = MONTHS[index]
    return date(year, month, min(day, monthrange(year, month)[1])).isoformat()


@st.composite
def subscriptions(draw):
    plan, step = draw(st.sampled_from([("monthly", 1), ("quarterly", 3), ("yearly", 12)]))
    start = draw(st.sampled_from([*range(12, 36), 13, 25, 25]))
    opens = start + step * draw(st.integers(-1, 3))
    closes = opens + step * draw(st.integers(0, 4))
    first, last = sorted([day_in(opens, draw(days)), day_in(closes, draw(days))])
    return day_in(start, draw(days)), plan, first, last


# 2000 is a leap year and 2100 is not.
centuries = st.sampled_from(
    [
        (f"{year - 1}-{month}-{day}", plan, f"{year}-02-01", f"{year}-03-31")
        for year in (2000, 2100)
        for month, plan in [
            ("12", "monthly"),
            ("10", "monthly"),
            ("08", "quarterly"),
            ("05", "quarterly"),
        ]
        for day in (29, 30, 31)
    ]
)

inputs = subscriptions() | centuries


def check_range(signup, plan, first, last):
    assert plan in ("monthly", "quarterly", "yearly")
    for text in (signup, first, last):
        assert date.fromisoformat(text).isoformat() == text
        assert "1900" <= text < "2201"
    assert first <= last


def draw_wide(d):
    plan, days = d.pick(("monthly", 31), ("quarterly", 92), ("yearly", 366))
    edge = d.day(1900, 2200).toordinal()
    first = edge - d.pick(0, 1, d.randrange(2 * days))
    last = edge + d.pick(0, d.randrange(3 * days))
    year = date.fromordinal(first).year
    signup = d.day(year - d.pick(0, 1, 4, 9), year)
    return str(signup), plan, str(date.fromordinal(first)), str(date.fromordinal(last))


def draw_shaped(d):
    for last in ("2021-08-31", "2021-09-29", "2021-09-30"):  # on and beside the 260th renewal
        yield "2000-01-31", "monthly", "2000-01-31", last
        yield "2000-01-31", "monthly", last, last
    yield "1900-01-31", "quarterly", "1965-01-31", "1965-01-31"
    yield "1900-01-31", "yearly", "2160-01-31", "2160-01-31"
    yield "1900-01-31", "monthly", "2199-12-01", "2200-12-31"
    yield "1999-12-30", "monthly", "1900-01-01", "2101-03-30"
    yield "1904-02-29", "yearly", "1900-01-01", "2200-12-31"
    yield "1969-08-31", "quarterly", "2099-01-01", "2101-01-01"
    yield "1900-01-01", "monthly", "1900-01-01", "2200-12-31"  # the most charges there can be
    for plan in ("monthly", "quarterly", "yearly"):  # the first and last days of the range
        yield "1900-01-01", plan, "1900-01-01", "1900-01-01"
        yield "1900-01-31", plan, "1900-01-01", "1900-04-30"
        yield "1900-12-31", plan, "2200-12-31", "2200-12-31"
        yield "2200-12-31", plan, "1900-01-01", "2200-12-31"
