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
