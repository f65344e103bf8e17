import re

from hypothesis import strategies as st


def written(offset):
    sign = "-" if offset < 0 else "+"
    return f"{sign}{abs(offset) // 60:02}:{abs(offset) % 60:02}"


near = [0, 60, -60, 30, -30, -15, -45, 90, -90, -44, -1, 20]
far = [-210, -570, -300, -630, -720, 330, 345, 540, 765, 840, 490, -245]
offsets = st.sampled_from([written(offset) for offset in near + far])
clocks = st.sampled_from(
    [f"{hour:02}:{minute:02}" for hour in range(24) for minute in (0, 10, 15, 20, 30, 45, 59)]
)

# Places more than 24 hours apart can be two dates apart.
west = st.sampled_from(["-12:00", "-11:00", "-10:30"])
east = st.sampled_from(["+14:00", "+13:45", "+13:00"])
night = st.sampled_from(["23:00", "23:30", "23:59", "00:00", "00:30", "00:59"])

inputs = (
    st.tuples(clocks, offsets, offsets)
    | st.tuples(night, west, east)
    | st.tuples(night, east, west)
)


def check_range(clock, source, target):
    assert re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", clock)
    for offset in (source, target):
        assert re.fullmatch("[+-][0-9]{2}:[0-5][0-9]", offset) and offset != "-00:00"
        assert -1200 <= int(offset.replace(":", "")) <= 1400


def draw_wide(d):
    source, target = (d.pick(d.randint(-720, 840), d.integer(-720, 840)) for _ in range(2))
    # Often it is midnight at the target, or a whole hour, or a minute to either side.
    edge = source - target + d.pick(0, 60 * d.randrange(24)) + d.pick(-1, 0, 0, 1)
    minute = d.pick(edge % 1440, d.randrange(1440))
    return written(minute)[1:], written(source), written(target)
