from hypothesis import strategies as st

keys = st.sampled_from("aaab")
values = st.integers(0, 3)
rows = st.sampled_from([{"a": 1}, {"a": 1, "b": 2}, {"a": 0, "b": 0}, {"b": 3}, {}]).map(dict)
arguments = {
    "get": (keys,),
    "done": (st.sampled_from([0, 0, 0, 1, 1, 2, 3]),),
    "set": (keys, values),
    "restore": (rows,),
}
forms = {name: st.tuples(st.just(name), *args).map(list) for name, args in arguments.items()}
op = st.sampled_from(["get"] * 4 + ["done"] * 4 + ["set", "set", "restore"]).flatmap(forms.get)
ops = st.lists(op, max_size=5) | st.lists(op, min_size=5, max_size=12)


def between_reads(first, middle, last):
    return [["get", first], *middle, ["get", last]]


@st.composite
def races(draw):
    """Loads that start between invalidations, and end in any order with a read after each."""
    change = forms["restore"] | st.tuples(st.just("set"), keys, values).map(list)
    made = draw(st.lists(change, max_size=1))
    loads = draw(st.sampled_from(["a", "b", "aa", "bb", "ab", "aaa", "aba", "aaaa"]))
    quiet = draw(st.booleans())
    for key in loads:
        made += [["get", key], *([] if quiet else draw(st.lists(change, max_size=1)))]
    for number in draw(st.permutations(range(len(loads)))):
        made += [["done", number], ["get", loads[number]]]
    # A read that missed has started a further load.
    if draw(st.booleans()):
        made += [["done", len(loads)], ["get", loads[0]]]
    return made


inputs = st.tuples(rows, st.builds(between_reads, keys, ops, keys) | races())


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


def check_range(rows, ops):
    assert len(ops) <= 3000
    tables = [rows]
    for name, *given in ops:
        assert len(given) == {"get": 1, "done": 1, "set": 2, "restore": 1}[name]
        if name == "done":
            assert 0 <= given[0] <= 10**6
        else:
            tables.append(given[0] if name == "restore" else dict([[*given, 0][:2]]))
    for table in tables:
        assert len(table) <= 3000
        assert all(len(key) <= 300 and LOW <= value <= HIGH for key, value in table.items())


def draw_wide(d):
    """A small probe with other keys and values, after loads that never end."""
    first, small = d.small()
    word = dict(zip("ab", draw_names(d, 2), strict=True))
    wide = d.ids(4, LOW, HIGH)
    earlier = d.size("earlier loads", 300)

    def widened(table):
        return {word[key]: wide[value] for key, value in table.items()}

    made = [["get", d.pick("other", word["a"][:12])]] * earlier
    for step in small:
        match step:
            case ["get", key]:
                made.append(["get", word[key]])
            case ["done", number]:
                made.append(["done", number + earlier])
            case ["set", key, value]:
                made.append(["set", word[key], wide[value]])
            case ["restore", table]:
                made.append(["restore", widened(table)])
    return widened(first), made


def loaded(wanted):
    """Each key is missed and loaded in turn."""
    return [step for n, key in enumerate(wanted) for step in (["get", key], ["done", n])]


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
    ask = ["get", "ab"]  # counts of loads and changes just past 256
    for change in (["set", "ab", 2], ["restore", {"ab": 3}]):
        yield {}, [*[change] * 260, ask, ["done", 0], ask, change, ask, ["done", 1], ask]
    yield {"ab": 1}, [*[ask] * 260, ["done", 260], ask, ["done", 260], ask]
    yield {"ab": 1}, [*[ask] * 260, *(["done", n] for n in range(260)), ["done", 260], ask]
    for names in map(joined_names, SEPARATORS):
        asks, dones = [["get", key] for key in names], [["done", n] for n in range(len(names))]
        table = {key: value for value, key in enumerate(names)}
        for key in names[:2]:
            yield table, [*asks, ["set", key, 9], *dones, *asks]
            yield table, [*asks, *dones, ["set", key, 9], *asks]
    many = d.names(3000)
    marked = dict(zip(many, MARKS, strict=False))
    yield marked, loaded(marked) + [["get", key] for key in marked]
    yield (
        dict.fromkeys(many[-1499:], 1),
        [*loaded(many[-1499:]), ["get", many[-1499]], ["get", many[-1]]],
    )
    yield (
        {},
        [
            ["restore", dict.fromkeys(many, 1)],
            *loaded(many[::2999]),
            *(["get", key] for key in many[::2999]),
        ],
    )
    read, write, restore = ["get", "ab"], ["set", "ab", 2], ["restore", {"ab": 3}]
    yield {"ab": 1}, [*[read] * 2998, ["done", 0], read]
    yield {"ab": 1}, [*[read] * 1500, write, read, ["done", 1499], read, ["done", 1500], read]
    yield {"ab": 1}, [read, write, *[read] * 1100, ["done", 0], read]
    others = [["set", key, 0] for key in many[:2994]]
    yield {"ab": 1}, [read, ["get", "c"], write, *others[1:], ["done", 0], ["done", 1], read]
    for count in (100, 1000, 1024):  # a counter of changes that wraps, or runs into another
        yield {"ab": 1}, [read, *[write] * count, ["done", 0], read, restore, ["done", 1], read]
    yield {"ab": 1}, [read, *[restore] * 256, ["done", 0], read, ["done", 1], read]
    yield {"ab": 1}, [read, ["done", 10**6], read]
    odd = {key: value for value, key in enumerate(EXTREME)}
    reads, ends = [["get", key] for key in odd], [["done", n] for n in range(len(odd))]
    for key in ("a", "", "\0", "\U0010ffff"):
        yield odd, [*reads, ["set", key, LOW], *ends, *reads]
        yield odd, [*reads, *ends, ["set", key, HIGH], *reads]
    yield odd, [*reads, ["restore", {}], *ends, *reads]
    yield odd, [*reads, *ends, ["restore", {}], *reads]
    yield {"ab": 1}, [read, *[write] * 2048, ["done", 0], read, ["done", 1], read]
