from hypothesis import strategies as st

TOPICS = ["save", "sync", "quit"]


@st.composite
def editors(draw):
    """Plugins emit only topics later than their own, so that every run ends."""
    names = ["log", "git", "tab", "lint"][: draw(st.integers(2, 4))]
    switches = [[[action, name]] for name in names for action in ("on", "off")]
    switches += [[["off", name], ["on", name]] for name in names]

    def actions(topics, most):
        emits = [[["emit", topic]] for topic in topics]
        runs = draw(st.lists(st.sampled_from(switches + emits * 3), max_size=most))
        return [action for run in runs for action in run]

    plugins = {}
    for name in names:
        rank = draw(st.sampled_from([0, 0, 0, 1, 1, 2]))
        plugins[name] = [TOPICS[rank], draw(st.booleans()), actions(TOPICS[rank + 1 :], 2)]
    start = [["on", name] for name in draw(st.permutations(names))[draw(st.integers(0, 1)) :]]
    return plugins, [*start, ["emit", "save"], *actions(["save", *TOPICS], 3)]


@st.composite
def relays(draw):
    """Nobody subscribes again, so a one-time plugin can emit any topic and the run still ends."""
    emits = st.lists(st.sampled_from([["emit", topic] for topic in TOPICS]), min_size=1, max_size=2)
    plugins = {}
    for name, topic in zip(["log", "git", "tab", "lint"], ["save", *TOPICS], strict=True):
        once = draw(st.booleans())
        plugins[name] = [topic, once, draw(emits) if once else []]
    start = [["on", name] for name in draw(st.permutations(list(plugins)))]
    return plugins, [*start, ["emit", "save"]]


@st.composite
def handovers(draw):
    """A plugin sends an event, and its audience changes while the event is in the queue."""
    switch = st.sampled_from(
        [[action, name] for action in ("on", "off") for name in ("git", "tab")]
    )
    reaction = [["emit", "sync"], *draw(st.lists(switch, min_size=1, max_size=2))]
    plugins = {"log": ["save", draw(st.booleans()), reaction]}
    plugins |= {name: ["sync", draw(st.booleans()), []] for name in ("git", "tab")}
    early = draw(st.sampled_from([[], [], ["git"], ["tab", "git"]]))
    return plugins, [*(["on", name] for name in ["log", *early]), ["emit", "save"]]


@st.composite
def reshuffles(draw):
    """The first plugin to be called stops or restarts one of those behind it."""
    names = draw(st.permutations(["log", "git", "tab", "lint"]))
    other = draw(st.sampled_from(names[1:]))
    reaction = [["off", other], ["on", other]][: draw(st.integers(1, 2))]
    plugins = {name: ["save", False, []] for name in sorted(names)}
    plugins[names[0]] = ["save", draw(st.booleans()), reaction]
    emits = [["emit", "save"] for _ in range(draw(st.integers(1, 2)))]
    return plugins, [["on", name] for name in names] + emits


inputs = st.sampled_from([editors()] * 5 + [relays(), handovers(), reshuffles()]).flatmap(
    lambda kind: kind
)
