from datetime import datetime, timedelta

from hypothesis import strategies as st


def delivery(promised, sign, days, minutes, seconds):
    gap = timedelta(days=days, minutes=minutes, seconds=seconds)
    return promised, str(datetime.fromisoformat(promised) + sign * gap)


inputs = st.builds(
    delivery,
    st.sampled_from(
        [
            f"{day} {clock}"
            for day in ("2024-05-06", "2024-02-28", "2023-12-31", "2025-03-01")
            for clock in ("12:00:00", "00:00:00", "09:30:45", "23:59:30")
        ]
    ),
    st.sampled_from([1, -1]),
    st.sampled_from([0, 0, 0, 1, 2, 31]),
    st.sampled_from([0, 0, 1, 2, 30, 59, 60, 61, 125, 720, 1439]),
    st.sampled_from([0, 1, 30, 59]),
)


def check_range(promised, delivered):
    for text in (promised, delivered):
        moment = datetime.fromisoformat(text)
        assert text == f"{moment:%Y-%m-%d %H:%M:%S}"
        assert 1970 <= moment.year <= 2100


def draw_wide(d):
    promised = d.moment(1970, 2100)
    minutes = d.pick(d.randint(-1500, 1500), d.integer(-(10**7), 10**7))
    later = promised + timedelta(minutes=minutes, seconds=d.pick(0, 0, 1, -1, 30))
    return str(promised), str(d.pick(later, later, later, d.moment(1970, 2100)))


def draw_shaped(d):
    for _ in range(80):  # whole minutes or hours between two times that are not whole themselves
        first = d.moment(1970, 2003).replace(second=d.randint(1, 59))
        last = first + timedelta(minutes=d.pick(1, 60) * d.randint(1, 800_000))
        yield d.pick((str(first), str(last)), (str(last), str(first)))
    for first in ("1970-01-01 00:00:00", "1970-01-01 00:00:59"):  # the ends of the range
        for last in ("2100-12-31 23:59:59", "2100-12-31 23:59:00", "1970-01-01 00:01:00"):
            yield first, last
            yield last, first
    yield "2100-12-31 23:58:59", "2100-12-31 23:59:59"
    yield "2008-09-08 09:08:09", "2009-08-09 08:09:08"
