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


def check_range(plugins, steps):
    assert len(plugins) <= 2500
    for name, (topic, once, _) in plugins.items():
        assert name and topic and isinstance(once, bool)
    for listed in [steps, *(reaction for _, _, reaction in plugins.values())]:
        for action, subject in listed:
            assert action in ("on", "off", "emit") and subject
            assert action == "emit" or subject in plugins, "every name must be in plugins"
    live, events, spent = {}, [], {"actions": 0, "calls": 0}

    def perform(actions):
        spent["actions"] += len(actions)
        assert max(spent.values()) <= 10_000, "the run is too long, or never ends"
        for action, subject in actions:
            if action == "emit":
                events.append(subject)
            elif action == "on":
                live.setdefault(plugins[subject][0], {}).setdefault(subject, object())
            else:
                live.get(plugins[subject][0], {}).pop(subject, None)

    for step in steps:
        perform([step])
        while events:
            audience = live.get(events.pop(0), {})
            for name, ticket in list(audience.items()):
                if audience.get(name) is ticket:
                    spent["calls"] += 1
                    if plugins[name][1]:
                        del audience[name]
                    perform(plugins[name][2])


def draw_wide(d):
    """A small probe under other names, perhaps after many subscriptions have come and gone."""
    plugins, steps = d.small()
    odd = d.pick(
        ["7", "07", "007", "10", "0"],
        ["save", "Save", "save ", "save.all", "save:1", "*"],
        ["on", "off", "emit", "None", "é"],
        ["n" * 300 + end for end in "abcd"],
        d.names(5),
    )
    names = dict(zip(["log", "git", "tab", "lint"], d.sample(odd, 4), strict=True))
    topics = dict(zip(["save", "sync", "quit"], d.sample(odd, 3), strict=True))

    def renamed(actions):
        return [[verb, (topics if verb == "emit" else names)[noun]] for verb, noun in actions]

    first = next(iter(plugins))
    churn = [["on", first], ["off", first]] * (d.size("churn", 600) // 2)
    return (
        {
            names[name]: [topics[at], once, renamed(own)]
            for name, (at, once, own) in plugins.items()
        },
        renamed(churn + steps),
    )


def draw_shaped(d):
    for mark in (" -> ", "->", ", ", *",|:/-_. \n\0"):  # names that collide once joined
        # Topic "a" with the name "b<mark>c" reads as topic "a<mark>b" with the name "c".
        topics = {f"b{mark}c": "a", "c": f"a{mark}b", "b": "a", f"c{mark}b": "b"}
        joined = {name: [topic, False, []] for name, topic in topics.items()}
        sends = [["emit", topic] for topic in ("a", f"a{mark}b", "b")]
        for name in (f"b{mark}c", "c"):
            yield joined, [*(["on", each] for each in joined), *sends, ["off", name], *sends]
    save = ["emit", "save"]
    for count in (20, 70, 300, 2500):
        names = [f"p{n}" for n in range(count)]
        start = [["on", name] for name in names]
        crowd = {name: ["save", count > 300, []] for name in names}
        crowd["p0"] = ["save", True, [["off", names[-2]], ["on", names[-2]]]]
        crowd[names[-1]][1] = False
        yield crowd, [*start, save, save]
    relay = {f"p{n}": [f"t{n}", True, [["emit", f"t{n + 1}"]]] for n in range(1100)}
    yield relay, [*start[:1100], ["emit", "t0"]]
    both = [["on", "log"], ["on", "git"]]
    burst = [["emit", "sync"]] * 5100  # all in the queue at once
    yield {"log": ["save", True, burst], "git": ["sync", False, []]}, [*both, save]
    yield {"log": ["save", False, []], "git": ["save", False, []]}, both + [save] * 5000
    for count in (64, 100, 255, 256, 1000, 1024):  # a counter of restarts that comes full circle
        restarts = [["off", "git"], ["on", "git"]] * count
        yield {"log": ["save", True, restarts], "git": ["save", False, []]}, [*both, save, save]
    # The last action allowed is the one that matters.
    burst = [["emit", "idle"]] * 9996 + [["emit", "sync"]]
    yield {"log": ["save", True, burst], "git": ["sync", False, []]}, [*both, save]
    restarts = [["off", "git"], ["on", "git"]] * 4998
    yield {"log": ["save", True, restarts], "git": ["save", False, []]}, [*both, save, save]
    odd = ["a", "a\0", "\0", "\0\0", "a\uffff", "a\U0010ffff", "\U0010ffff" * 3]
    crowd = {name: [topic, False, []] for name, topic in zip(odd, odd[::-1], strict=True)}
    emits = [["emit", topic] for topic in odd]
    yield crowd, [*(["on", name] for name in odd), *emits, ["off", "a"], *emits]
