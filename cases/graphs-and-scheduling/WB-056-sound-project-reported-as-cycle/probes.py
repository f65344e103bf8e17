from hypothesis import strategies as st

MODULES = ["app", "ui", "api", "db", "log"]


@st.composite
def projects(draw):
    names = draw(st.permutations(MODULES))
    imports = {}
    for position, name in enumerate(names[:-1]):
        below = st.sampled_from(names[position + 1 :])
        needed = draw(st.lists(below, max_size=3))
        if needed or draw(st.booleans()):
            imports[name] = needed
    if draw(st.booleans()):
        imports.setdefault(draw(st.sampled_from(names)), []).append(draw(st.sampled_from(names)))
    return imports, draw(st.sampled_from([names[0], names[0], names[1]]))


@st.composite
def chains(draw):
    """Each module imports the next, and one of them also imports any module."""
    names = draw(st.permutations([*MODULES, "auth"]))[: draw(st.integers(4, 6))]
    imports = {name: names[position + 1 : position + 2] for position, name in enumerate(names)}
    importer = draw(st.sampled_from([names[-1], names[-1], names[0], names[1]]))
    imports[importer].append(draw(st.sampled_from([names[1], *names])))
    return imports, names[0]


inputs = st.sampled_from([projects()] * 3 + [chains()]).flatmap(lambda kind: kind)


ALIKE = ["lib", "Lib", "lib.", "lib.db", "./lib", "lib/", "lib ", "lib.js", "líb", "a,b", "a b"]
ALIKE += ["CYCLE", "None", "0", "07", "7", "7.0", "10", "90071992547409921", "90071992547409922"]


def check_range(imports, entry):
    needed = [name for names in imports.values() for name in names]
    modules = {entry, *imports, *needed}
    assert len(modules) <= 2000 and len(needed) <= 5000
    assert all(1 <= len(name) <= 300 for name in modules)
    heights = {}

    def height(module, depth):
        if module not in heights:
            assert depth <= 300, "imports nest at most 300 deep"
            heights[module] = 0
            below = [height(name, depth + 1) for name in imports.get(module, [])]
            heights[module] = 1 + max(below, default=0)
        return heights[module]

    assert height(entry, 1) <= 300, "imports nest at most 300 deep"


def draw_wide(d):
    if d.chance(0.6):  # a small project under names that are easily confused
        imports, entry = d.small()
        names = d.pick(d.sample(ALIKE[:9], 6), d.sample(ALIKE[9:], 6), d.names(6))
        new = dict(zip([*MODULES, "auth"], names, strict=True))
        return {new[key]: [new[name] for name in imports[key]] for key in imports}, new[entry]
    entry, *names = d.names(d.size("modules", 2000, least=2))
    imports = {entry: [*names, d.choice(names)]}
    for _ in range(d.randint(0, 6)):
        importer, needed = d.choice(names), d.choice(names)
        if importer != needed or len(names) < 3:
            imports.setdefault(importer, []).append(needed)
    return imports, entry


MARKS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\x00"]


def draw_shaped(d):
    leaves = [f"m{n}" for n in range(260)]
    yield {"app": leaves, "m259": leaves[:259]}, "app"
    for mark in MARKS:  # names that hold a separator, and each other
        ab, bc, abc = f"a{mark}b", f"b{mark}c", f"a{mark}b{mark}c"
        yield {abc: ["b", "a", "c", ab, bc]}, abc
        yield {"a": ["b"], "b": [ab, "c"], "c": [bc, abc]}, "a"
        yield {"app": [ab, "a"], ab: ["c"], "a": [bc]}, "app"
        yield {"app": [abc, "b"], "b": ["c"], "c": ["b"]}, "app"
    names = [f"m{n}" for n in range(1998)]
    line = {names[n]: [names[n + 1]] for n in range(299)}
    yield line, "m0"
    yield line | {"m0": ["m1", "m299", "m1", "m150"]}, "m0"
    for back in ("m0", "m150", "m299"):
        yield line | {"m299": [back]}, "m0"
    yield {"app": [*names, "db"], "db": ["m0", "m1000", "m1997"]}, "app"
    yield {"app": [*names, "db"], "db": ["app"]}, "app"
    yield {"app": ["log"] * 4999 + ["db"]}, "app"
    yield {name: ["log"] for name in names} | {"app": names}, "app"
    yield {names[n]: [names[(n + 1) % 1500]] for n in range(1500)} | {"app": ["db"]}, "app"
    ladder = {names[n]: names[n + 1 : n + 3] for n in range(24)}
    yield ladder, "m0"
    for long in ("p" * 299 + "{}", "{}" + "p" * 299):
        yield {long.format(1): [long.format(2), long.format(3), long.format(2)]}, long.format(1)
    for mark in ("\x00", "\n", " ", ">", "|", "\uffff", "\U0010ffff"):
        joined = f"a{mark}b"
        yield {mark: [joined, "a"], joined: ["a", mark * 300], "a": ["b"]}, mark
