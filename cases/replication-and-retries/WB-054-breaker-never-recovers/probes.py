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


@st.composite
def recoveries(draw):
    """One round of trials or two, during and after which slow calls come to an end."""
    cooldown, trials = draw(st.integers(1, 3)), draw(st.integers(2, 3))
    endings = st.sampled_from(["cancel", "fail", "ok"])
    events = [[0, "start", "a"], [0, "start", "b"], [0, "fail", "b"]]
    now, slow = cooldown, "a"
    if draw(st.booleans()):
        events += [[now, "start", "c"], [now, "start", "d"], [now, "fail", "d"]]
        now, slow = 2 * cooldown, "c"
    events += [[now, "start", call] for call in "efg"[:trials]]
    for call in "efg"[: draw(st.sampled_from([trials, 0, 1, 2]))]:
        events.append([now, draw(st.sampled_from(["ok", "ok", "ok", "cancel"])), call])
    events.append([now, draw(endings), slow])
    return 1, cooldown, trials, events + [[now, "start", call] for call in "xyz"]


@st.composite
def one_at_a_time(draw):
    """Calls that never overlap, with cancellations among the results that are counted."""
    threshold, events = draw(st.integers(2, 3)), []
    endings = ["fail"] * threshold + ["ok", "ok", "fail"]
    for place in draw(st.lists(st.integers(1, threshold + 2), min_size=1, max_size=2)):
        endings.insert(place, "cancel")
    now = 0
    for call, ending in zip(ascii_lowercase, endings, strict=False):
        now += draw(st.integers(0, 1)) if ending == "fail" else 1
        events += [[now, "start", call], [now, ending, call]]
    return threshold, 1, 2, [*events, [now, "start", "z"]]


inputs = st.sampled_from([runs()] * 4 + [recoveries(), recoveries(), one_at_a_time()]).flatmap(
    lambda kind: kind
)
