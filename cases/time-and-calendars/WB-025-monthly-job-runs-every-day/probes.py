from datetime import date, timedelta

from hypothesis import strategies as st

# Dense clock fields would use up the limit on the first date, so most lines run once a day.
CLOCKS = [
    *["0 9", "30 6", "0 0", "59 23", "15 12", "5 4", "45 18", "0 22"],
    *["* 9", "*/20 8", "*/59 0", "*/30 23", "10-50/25 7", "40,8 5", "1-3,2 1"],
    *["0 *", "0 */12", "30 */23", "0 17,9", "0,30 9-10"],
    *["0-20/10,45 9", "0 5,12-18/6"],
]
DAYS = "* * * 1 15 31 29 1,15 1-7 28-31 */2 */10 2-20/6 1-31 */1 1-15,16-31 2-31".split()
DAYS += ["1-7/3,20", "2,*/15"]
MONTHS = "* * * * * 1-12 */2 */3 2 12 1,3,12 2-5 2-12/2".split()
WEEKDAYS = "* * * 0 7 1 5 1-5 5-7 6,0 */2 */3 1-7/3 0-6 1-7 0-7 */1 *,1".split()
FIRSTS = [date(2024, 5, 1), date(2024, 2, 26), date(2023, 12, 29), date(2025, 1, 12)]


def query(clock, day, month, weekday, first, length, limit):
    last = first + timedelta(days=length)
    return f"{clock} {day} {month} {weekday}", str(first), str(last), limit


inputs = st.builds(
    query,
    st.sampled_from(CLOCKS),
    st.sampled_from(DAYS),
    st.sampled_from(MONTHS),
    st.sampled_from(WEEKDAYS),
    st.sampled_from(FIRSTS),
    st.sampled_from([0, 1, 3, 7, 14, 31, 70]),
    st.integers(1, 6),
)
