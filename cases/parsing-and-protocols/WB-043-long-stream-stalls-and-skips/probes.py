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
