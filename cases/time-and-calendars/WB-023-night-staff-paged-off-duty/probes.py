from hypothesis import strategies as st

WEEK = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
EDGES = ["00:00", "06:00", "06:30", "09:00", "17:00", "22:00", "23:59"]

edges = st.sampled_from(EDGES)
days = st.sampled_from(
    [[day] for day in WEEK] + [WEEK[:5], WEEK[5:], WEEK[::2], WEEK[1::2], WEEK, []]
)
shifts = st.tuples(st.sampled_from(["ana", "bo", "cy"]), days, edges, edges).map(list)
clocks = st.sampled_from([*EDGES, "00:01", "03:00", "05:59", "06:29", "12:00", "21:59"])

rotas = st.tuples(st.lists(shifts, min_size=1, max_size=4), st.sampled_from(WEEK), clocks)
day_ends = st.builds(
    lambda day, start, end, clock: ([["ana", [day], start, end]], day, clock),
    st.sampled_from(WEEK),
    edges,
    st.sampled_from(["00:00", "23:59"]),
    st.sampled_from(["23:59", "00:00"]),
)

inputs = rotas | day_ends
