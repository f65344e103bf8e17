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


ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(threshold, cooldown, trials, events):
    assert all(1 <= setting <= 10**18 for setting in (threshold, cooldown, trials))
    assert len(events) <= 3000
    before, unended = 0, {}
    for time, kind, call in events:
        assert before <= time <= 10**19 and len(call) <= 300
        if kind == "start":
            assert call not in unended, "a call has one start"
        else:
            assert kind in ("ok", "fail", "cancel")
            assert unended.get(call), "a call has at most one ending, after its start"
        before, unended[call] = time, kind == "start"


def draw_traffic(d, count):
    """Calls that overlap and end in any order."""
    now, unended, events = 0, [], []
    endings = d.pick(["ok", "fail", "cancel"], ["ok", "ok", "ok", "fail"], ["ok", "fail", "fail"])
    for number in range(count):
        now += d.pick(0, 0, 1)
        if len(unended) > d.randrange(4):
            events.append([now, d.choice(endings), unended.pop(d.pick(0, -1, -1))])
        else:
            unended.append(f"c{number}")
            events.append([now, "start", unended[-1]])
    return d.randint(1, 3), d.randint(1, 2), d.randint(1, 3), [*events, [now, "start", "last"]]


def draw_wide(d):
    """A small run on a finer clock, which meets each cooldown or misses it by one."""
    count = d.size("events", 300)
    run = draw_traffic(d, count + 7) if count > 3 else d.small()
    threshold, cooldown, trials, events = run
    tick, start = d.integer(1, 10**17), d.pick(0, 1, 1) * d.integer(0, 10**19)
    odd = draw_names(d, 3)
    calls = list(dict.fromkeys(call for _, _, call in events))
    first = d.randrange(max(1, len(calls) - 2))
    word = dict(zip(calls[first:], odd, strict=False))
    wide = [[start + time * tick, kind, word.get(call, call * 2)] for time, kind, call in events]
    return threshold, cooldown * tick + d.pick(0, 0, 1), trials, wide


def run_calls(time, calls, *kinds):
    return [[time, kind, call] for call in calls for kind in kinds]


# The lowest and highest characters: alone, repeated and after a prefix.
EXTREME = [
    stem + end * count
    for stem in ("", "a")
    for end in ("\U0010ffff", "\0", "\uffff")
    for count in (2, 1)
] + ["a", "", "\U0010ffff" * 300]


# Names that hold a separator and each other.
SEPARATORS = [" -> ", "->", ", ", *",|:/-_. \n\0"]


def joined_names(mark):
    return [f"a{mark}b", "a", "b", f"b{mark}a", f"a{mark}", f"{mark}b", f"a{mark}1", mark]


def draw_shaped(d):
    calls, down = [f"c{n}" for n in range(260)], run_calls(0, "a", "start", "fail")
    yield 260, 260, 1, run_calls(0, calls, "start", "fail") + run_calls(259, "z", "start")
    trying = down + run_calls(260, [*calls, "x"], "start")  # just past 256 trials, met exactly
    for last in ("ok", "cancel", "fail"):
        ends = [*run_calls(260, calls[:-1], "ok"), [260, last, calls[-1]]]
        yield 1, 260, 260, trying + ends + run_calls(260, "yz", "start")
    for cooldown in (3, 60, 1000, 86_400) * 10:  # exactly one cooldown between two large times
        due = d.randrange(10 ** d.randint(6, 18)) + cooldown
        tries = [[due - 1, "start", "y"], [due, "start", "z"]]
        yield 1, cooldown, 1, run_calls(due - cooldown, "a", "start", "fail") + tries
    for names in map(joined_names, SEPARATORS):
        ends = run_calls(0, names, "start") + run_calls(0, names, "fail")
        yield len(names), 5, 1, ends + run_calls(0, "z", "start")
    many, outage = d.names(2997), run_calls(0, "a", "start", "fail")
    yield 1499, 5, 1, run_calls(0, many[:1499], "start", "fail") + run_calls(0, "z", "start")
    yield 10**18, 5, 10**18, outage + run_calls(0, "xyz", "start", "fail")
    slow = [[0, "fail", many[0]], [0, "start", "z"]]  # it ends after all the others have started
    yield 1, 5, 1, run_calls(0, many, "start") + slow
    yield 1, 5, 2996, outage + run_calls(5, many, "start")
    passed = run_calls(5, many[:1495], "start", "ok") + run_calls(5, "xy", "start")
    yield 1, 5, 1496, [*outage, *passed, [5, "ok", "x"], *run_calls(5, "vz", "start")]
    yield (
        1,
        5,
        1,
        outage + run_calls(5, many[:1498], "start", "cancel") + run_calls(5, "yz", "start"),
    )
    rounds = run_calls(0, many[:520], "start") + outage  # one old call ends in each round of trials
    for time, old in enumerate(many[:520], 1):
        rounds += [[time, "start", f"{old}+"], [time, "ok", old], [time, "fail", f"{old}+"]]
        rounds.append([time, "start", f"{old}-"])
    yield 1, 1, 1, rounds
    yield 1, 10**18, 1, [*outage, [10**18 - 1, "start", "y"], [10**18, "start", "z"]]
    for opened, cooldown in ((9 * 10**18, 10**18), (10**19 - 1, 10**18), (10**19 - 1, 1)):
        last = [[10**19 - 1, "start", "x"], *run_calls(10**19, "yz", "start", "fail")]
        yield 1, cooldown, 1, run_calls(opened, "a", "start", "fail") + last
    failures = run_calls(0, EXTREME, "start") + run_calls(0, EXTREME, "fail")
    yield len(EXTREME), 5, 1, failures + run_calls(0, "z", "start")
