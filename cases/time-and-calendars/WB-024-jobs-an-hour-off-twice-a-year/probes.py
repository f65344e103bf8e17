from datetime import datetime, timedelta

from hypothesis import strategies as st

NEAR = [0, 30, -30, 60, -60, 1, -1, 59, -61, 90, -120, 180, -300, 600]
LONG = [(-720, 720), (-1440, 1440), (-60, 3600), (2160, 3600), (-4320, 4320)]
FROM_CHANGE = [(edge, 1440) for edge in (0, 1, 30)]
TO_CHANGE = [(-1440, edge) for edge in (0, 1, 30)]
DAYS = ["daily", "daily", "weekdays", "weekends"]


def after(moment, minutes):
    return (moment + timedelta(minutes=minutes)).isoformat(" ", "minutes")


@st.composite
def plans(draw, clocks, distances, periods):
    offset = draw(st.sampled_from([60, -300, 0, 120, -240, -210, 330, 660, -540, 720]))
    shift = draw(st.sampled_from([60, -60, 60, -60, 30, -30, 120, -120]))
    day = datetime(2024, 3, draw(st.sampled_from([10, 9, 11, 8, 12])))
    local = day + timedelta(minutes=draw(st.sampled_from(clocks)))
    moment = local - timedelta(minutes=offset)
    then = offset + shift + draw(st.sampled_from([-shift, -shift, -60]))
    changes = [[after(moment, 0), offset + shift], [after(moment, 2880), then]]
    jobs = [
        [name, after(local, draw(st.sampled_from(distances)))[-5:], draw(st.sampled_from(DAYS))]
        for name in ["sync", "mail"][: draw(st.integers(1, 2))]
    ]
    start, end = draw(st.sampled_from(periods))
    changes = changes[: draw(st.sampled_from([1, 1, 2, 2, 2, 0]))]
    if draw(st.sampled_from([False, False, False, True])):
        changes = [
            [after(moment, -300 * 1440), offset + shift],
            [after(moment, -150 * 1440), offset],
            *changes,
        ]
    return offset, changes, jobs, after(moment, start), after(moment, end)


any_hour = plans([120, 180, 0, 60, 1380], NEAR, LONG * 2 + FROM_CHANGE + TO_CHANGE)
around_midnight = plans([30, 1, 1410], [-30, -1, 0, 15], FROM_CHANGE + TO_CHANGE)


@st.composite
def at_the_change(draw):
    """One job at a skipped or repeated time, in a zone that has had other offsets."""
    low = draw(st.sampled_from([60, -300, 780, -720]))
    old, new = draw(st.sampled_from([(low, low + 60), (low + 60, low)]))
    local = datetime(2024, 3, draw(st.sampled_from([8, 10])), 23, 30)
    local += timedelta(minutes=draw(st.sampled_from([0, 0, 150])))
    moment = local - timedelta(minutes=low)
    first = draw(st.sampled_from([old - 120, old + 120]))
    changes = [[after(moment, 0), new]]
    if -720 <= first <= 840:
        changes.insert(0, [after(moment, -150 * 1440), old])
    else:
        first = old
    job = [
        "sync",
        after(local, draw(st.sampled_from([15, 45, 45, 75])))[-5:],
        draw(st.sampled_from(DAYS)),
    ]
    start, end = draw(st.sampled_from([(0, 720), (-720, 720), (-720, 1)]))
    return first, changes, [job], after(moment, start), after(moment, end)


inputs = any_hour | around_midnight | at_the_change()
