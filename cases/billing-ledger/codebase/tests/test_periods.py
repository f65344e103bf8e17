from datetime import date

import pytest

from billing import InvalidInput, Period
from billing.periods import add_months, nth_period


def test_a_period_stops_short_of_its_end():
    april = Period(date(2025, 4, 1), date(2025, 5, 1))
    assert april.days == 30
    assert april.last_day == date(2025, 4, 30)
    assert april.start in april
    assert april.end not in april


def test_a_period_cannot_run_backwards():
    with pytest.raises(InvalidInput):
        Period(date(2025, 4, 2), date(2025, 4, 1))


def test_adding_months_crosses_a_year_and_stops_at_a_short_month():
    assert add_months(date(2023, 11, 30), 3) == date(2024, 2, 29)


def test_the_31st_comes_back_after_february():
    assert nth_period(date(2025, 1, 31), 1, 1) == Period(date(2025, 2, 28), date(2025, 3, 31))
