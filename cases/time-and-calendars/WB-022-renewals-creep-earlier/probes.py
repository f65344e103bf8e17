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
