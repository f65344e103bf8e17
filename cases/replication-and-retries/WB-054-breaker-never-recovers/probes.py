from string import ascii_lowercase

from hypothesis import strategies as st

KINDS = ["start"] * 5 + ["fail", "fail", "ok", "ok", "cancel", "cancel"]
step = st.sampled_from(
    [(kind, gap, which) for kind in KINDS for gap in (0, 1, 2) for which in (-1, -1, 0)]
)
steps = st.lists(step, max_size=8) | st.lists(step, min_size=8, max_size=16)


@st.composite
def runs(draw):
    threshold = draw(st.sampled_from([1, 1, 2, 2, 3]))
    slow = [("start", 0, 0)] * draw(st.integers(0, 2))
    outage = [("start", 0, 0), ("fail", 0, -1)] * draw(st.sampled_from([0, threshold, threshold]))
    names = iter(ascii_lowercase)
    now, unfinished, events = 0, [], []
    for kind, gap, which in [*slow, *outage, *draw(steps), ("start", 0, 0)]:
        now += gap
        if kind == "start" or not unfinished:
            unfinished.append(next(names))
            events.append([now, "start", unfinished[-1]])
        else:
            events.append([now, kind, unfinished.pop(which)])
    return threshold, draw(st.integers(1, 3)), draw(st.sampled_from([1, 1, 2, 2, 3])), events


inputs = runs()
