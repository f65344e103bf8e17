from itertools import product

from hypothesis import strategies as st

actions = ["put"] * 4 + ["commit"] * 3 + ["get"] * 2 + ["abort"]
steps = st.sampled_from(list(product(actions, "ABC", "xxy", range(3))))


def history(steps, finish):
    operations = []
    running = []
    for action, name, key, value in steps:
        if name not in running:
            running.append(name)
            operations.append(["begin", name])
            if action in ("commit", "abort"):
                continue
        if action == "put":
            operations.append(["put", name, key, value])
        elif action == "get":
            operations.append(["get", name, key])
        else:
            running.remove(name)
            operations.append([action, name])
    if finish:
        for name in running:
            operations += [["get", name, "x"], ["commit", name]]
        operations += [["begin", "D"], ["get", "D", "x"], ["get", "D", "y"]]
    return operations


schedules = st.lists(steps, max_size=6) | st.lists(steps, min_size=7, max_size=14)


def long_reader(updates, position):
    """R stays open while other transactions commit one after another."""
    operations = []
    for key, value in updates:
        operations += [["begin", "A"], ["put", "A", key, value], ["commit", "A"]]
    operations.insert(3 * position, ["begin", "R"])
    return [*operations, ["get", "R", "x"], ["get", "R", "y"], ["commit", "R"]]


def race(before, during, writes, begins_first):
    """Others commit x while A is open, and may leave it with the value that it had."""

    def update(value):
        return [["begin", "B"], ["put", "B", "x", value], ["commit", "B"]]

    operations = [] if before is None else update(before)
    rivals = [operation for value in during for operation in update(value)]
    rivals.insert(0 if begins_first else 1, ["begin", "A"])
    operations += rivals + [["put", "A", key, value] for key, value in writes]
    return [*operations, ["commit", "A"], ["begin", "C"], ["get", "C", writes[0][0]]]


bits = st.integers(0, 1)
writes = st.sampled_from(
    [
        list(zip(keys, values, strict=False))
        for keys in ("x", "xy", "yx")
        for values in ((1, 2), (0, 1))
    ]
)
updates = st.lists(st.sampled_from(list(product("xxy", range(3)))), min_size=2, max_size=6)
mixed = st.builds(history, schedules, st.booleans())
reports = st.builds(long_reader, updates, st.integers(0, 2))
races = st.builds(
    race,
    st.sampled_from([0, 1, None]),
    st.lists(bits, min_size=1, max_size=2),
    writes,
    st.booleans(),
)

inputs = st.tuples(
    st.sampled_from([mixed] * 6 + [reports, races, races]).flatmap(lambda chosen: chosen)
)


LOW, HIGH = -(2**63), 2**63 - 1

# Numbers that code likes to use for "none".
POWERS = [10**k for k in range(19)] + [2**k for k in (8, 15, 16, 31, 32, 53, 62)]
MARKS = sorted({sign * (n - less) for n in POWERS for sign in (1, -1) for less in (0, 1)})
MARKS = [LOW, LOW + 1, *MARKS, HIGH]

ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def check_range(operations):
    assert len(operations) <= 3500
    running = set()
    for action, name, *given in operations:
        assert len(given) == {"begin": 0, "put": 2, "get": 1, "commit": 0, "abort": 0}[action]
        assert (name in running) != (action == "begin"), "only begin names one that is not open"
        assert all(len(text) <= 300 for text in [name, *given[:1]])
        assert all(LOW <= value <= HIGH for value in given[1:])
        if action in ("begin", "commit", "abort"):
            running ^= {name}
        assert len(running) <= 300


def committed(name, key, value):
    return [["begin", name], ["put", name, key, value], ["commit", name]]


def draw_wide(d):
    """A small probe with other names and values, after earlier transactions."""
    (small,) = d.small()
    who = dict(zip("ABC", draw_names(d, 3), strict=True)) | {"D": "audit", "R": "report"}
    word = dict(zip("xy", draw_names(d, 2), strict=True))
    wide = d.ids(3, LOW, HIGH)
    made = committed(who["A"], word["x"], wide[0]) * (d.size("earlier", 21) // 4 * 4)
    for action, name, *given in small:
        made.append([action, who[name], *map(word.get, given[:1]), *(wide[v] for v in given[1:])])
    return (made,)


def draw_shaped(d):
    counted = [step for value in range(260) for step in committed("A", "x", value)]
    own = [["begin", "B"], ["get", "B", "x"], ["put", "B", "x", 7], ["get", "B", "x"]]
    yield ([*counted, *own, ["commit", "B"], *own, *committed("A", "x", 8), ["commit", "B"]],)
    joints = [" -> ", "->", ", ", *",|:/-_. \n\0"]  # names that hold each other, joined
    for joint in joints:
        pair, tail = f"a{joint}b", f"b{joint}c"
        steps = [["begin", "a"], ["begin", pair], ["put", "a", tail, 1], ["put", pair, "c", 2]]
        steps += [["get", "a", tail], ["commit", "a"], ["get", pair, "c"], ["put", pair, "b", 3]]
        yield ([*steps, ["commit", pair], ["begin", "a"], ["get", "a", tail], ["get", "a", "c"]],)
    many = d.names(3490)
    marked = [["put", "A", key, value] for key, value in zip(many, MARKS, strict=False)]
    reads = [["get", "A", key] for _, _, key, _ in marked]
    yield ([["begin", "A"], *marked, *reads, ["commit", "A"], ["begin", "A"], *reads],)
    passing = committed("A", "y", 2) + committed("A", "x", 3) * 1160  # while R stays open
    late = [["get", "R", "x"], ["put", "R", "y", 4], ["commit", "R"]]
    yield ([*committed("A", "x", 1), ["begin", "R"], *passing, *late],)
    large = [["begin", "A"], *(["put", "A", key, 1] for key in many)]
    ends = [["get", "B", many[0]], ["get", "B", many[-1]]]
    yield ([*large, ["commit", "A"], ["begin", "B"], *ends],)
    yield ([*large[:2101], *committed("B", many[2099], 2), ["commit", "A"], ["begin", "B"], *ends],)
    crowd = [["begin", name] for name in [*many[:299], "R"]]
    for name in many[:299]:  # all were open when R began
        crowd += [["put", name, name, 1], ["commit", name], ["get", "R", name]]
    yield ([*crowd, ["put", "R", many[298], 2], ["commit", "R"]],)
    race = [["begin", "A"], ["begin", "B"], ["put", "A", "x", 1], ["commit", "A"]]
    race += [["get", "B", "x"], ["put", "B", "x", 2], ["commit", "B"]]
    yield ([["begin", "A"], ["abort", "A"]] * 300 + race + committed("A", "x", 3) + race,)
    top = "\U0010ffff"
    extreme = [
        stem + end for stem in ("", "a") for end in ("", "\0", "\0\0", "\uffff", top, top * 2)
    ]
    extreme += [top * 300, top * 299 + "a", "\0" * 300, "\uff5e", "\U00010000", "\x7f", "\n", "a\n"]
    rivals = [["begin", name] for name in extreme]
    rivals += [["put", name, name, value] for value, name in enumerate(extreme)]
    rivals += [["commit", name] for name in extreme]
    yield ([*rivals, ["begin", "R"], *(["get", "R", key] for key in extreme)],)
    for joint in ("", ":", "/", "|", " ", "\0"):  # a name and a key that run together alike
        one, other = "a", f"a{joint}b"
        both = [["begin", one], ["begin", other], ["put", one, f"b{joint}c", 1]]
        yield (
            [
                *both,
                ["get", other, "c"],
                ["put", other, "d", 2],
                ["abort", one],
                ["get", other, "d"],
            ],
        )
    yield ([["begin", "A"], ["commit", "A"]] * 1746 + race + [["begin", "A"]],)
