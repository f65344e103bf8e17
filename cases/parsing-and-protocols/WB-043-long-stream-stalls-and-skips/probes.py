from operator import add

from hypothesis import strategies as st

STEPS = [0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, -1, 127, 128]
actions = st.sampled_from([*STEPS, "timeout", "timeout", "timeout", "missing", "missing"])
# Packets that overtake the first one, so that several are often held at once.
early = st.lists(st.integers(1, 5), max_size=3, unique=True)
# Two long jumps bring the window back to where it began, so numbers are used again.
laps = st.sampled_from([[], [], [], [0, 127, "timeout", 255, "timeout"]])


def stream(first, window, lap, actions):
    events = [
        [action] if isinstance(action, str) else ["packet", (first + action) % 256]
        for action in lap + actions
    ]
    return first, 128 if lap else window, events


mixed = st.builds(
    stream,
    st.sampled_from([254, 253, 252, 255, 254, 126, 125, 124, 126, 0, 7]),
    st.sampled_from([8, 6, 5, 4, 16, 3, 2, 1, 128]),
    laps,
    st.builds(add, early, st.lists(actions, max_size=6)),
)


@st.composite
def straddling(draw):
    """Packets from both sides of the wrap are held when the wait ends."""
    first, window = draw(st.sampled_from([(252, 8), (250, 16), (190, 128), (140, 128)]))
    before = draw(st.sampled_from([[255], [254], [255, 253], [254, 255], [first + 1]]))
    numbers = draw(st.permutations([*dict.fromkeys(before), draw(st.sampled_from([0, 0, 1, 3]))]))
    ending = draw(st.sampled_from([["timeout"], ["missing", "timeout"], ["timeout", "timeout"]]))
    return first, window, [["packet", number] for number in numbers] + [[kind] for kind in ending]


inputs = mixed | straddling()


def check_range(first, window, events):
    assert 0 <= first <= 255 and 1 <= window <= 128 and len(events) <= 3000
    for event in events:
        if event not in (["timeout"], ["missing"]):
            kind, number = event
            assert kind == "packet" and 0 <= number <= 255


def draw_wide(d):
    """Packets about the window, wherever it has moved to."""
    first = expected = d.pick(0, 255, d.randrange(256), d.randrange(128, 256))
    window = d.pick(128, 127, d.randint(1, 128), d.randint(1, 12))
    events, held = [], set()
    for _ in range(d.size("events", 300) + d.randint(0, 4)):
        kind = d.pick(*["packet"] * 9, "timeout", "timeout", "timeout", "missing")
        if kind == "packet":
            number = expected + d.pick(0, 1, 2, -1, window - 1, window, d.randrange(window))
            held |= {number} if 0 <= number - expected < window else set()
            events.append([kind, number % 256])
        else:
            expected = min(held) if held and kind == "timeout" else expected
            events.append([kind])
        while expected in held:
            held.remove(expected)
            expected += 1
    return first, window, events[:300]


def draw_shaped(d):
    yield stream(250, 4, [], [*(n ^ 1 for n in range(2996)), 2997, "missing", "timeout", 2997])
    jumps = [action for n in range(1, 601) for action in (128 * n - 1, "timeout")]
    yield stream(7, 128, [], [*jumps, 2, 2, "missing", "timeout"])
    for first in (0, 129, 200, 255):  # a full window
        yield stream(first, 128, [], [*range(127, 0, -1), 127, 1, 128, "missing", 0, 127, 128])
    yield stream(200, 128, [], [*range(1, 128), "timeout", "missing"])
    yield stream(200, 128, [], [*range(1, 128, 2), "missing", *["timeout"] * 65])
    yield stream(254, 8, [], [3, 1, *[3, -1] * 1100, "missing", "timeout", "timeout"])
    yield stream(254, 8, [], [*["timeout"] * 1100, 3, 1, "timeout"])
