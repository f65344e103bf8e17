from graphlib import TopologicalSorter
from itertools import pairwise

from hypothesis import strategies as st

TEXTS = ["x", "x ", "y", "x y", ""]


@st.composite
def projects(draw):
    sources = {name: draw(st.sampled_from(TEXTS)) for name in "ab"[: draw(st.integers(1, 2))]}
    rules = {}
    for target in ["lib", "cli", "app"][: draw(st.sampled_from([2, 3, 3]))]:
        reads = st.lists(st.sampled_from([*rules, *sources]), min_size=1, max_size=3)
        rules[target] = [draw(st.sampled_from(["concat", "minify"])), draw(reads)]
    if draw(st.integers(0, 9)) == 9:
        rules["lib"][1] = []
    builds = [["build", target] for target in rules]
    changes = [["edit", name, text] for name in sources for text in TEXTS]
    changes += [["delete", target] for target in rules]
    steps = [draw(st.sampled_from(builds[::-1]))]
    for _ in range(draw(st.integers(0, 3))):
        steps += draw(st.lists(st.sampled_from(changes), max_size=2))
        steps += draw(st.lists(st.sampled_from(builds), min_size=1, max_size=2))
    return sources, dict(draw(st.permutations(list(rules.items())))), steps


inputs = projects()


ALIKE = [["ab", "ba", "Ab", "a b"], ["x\ty", "x\ny", "x\u00a0y", "x  y"], ["7", "07", "7.0", " 7"]]
ALIKE += [["x\n", "x\r\n", "x", "\nx"], ["é", "e\u0301", "e", "è"], ["None", "0", "", "  "]]
ALIKE += [["plumless", "buckeroo", "Aa", "BB"]]  # pairs that share a common checksum


def check_range(sources, rules, steps):
    assert len(sources) <= 3000 and len(rules) <= 3000 and len(steps) <= 3000
    assert all([*sources, *rules]) and not sources.keys() & rules.keys()
    assert all(tool in ("concat", "minify") for tool, _ in rules.values())
    assert all(len(text) <= 10_000 for text in sources.values())
    for action, name, *rest in steps:
        if action == "edit":
            assert name in sources and len(rest) == 1 and len(rest[0]) <= 10_000
        else:
            assert action in ("delete", "build") and name in rules and not rest
    for _, needed in rules.values():
        assert all(name in sources or name in rules for name in needed)
    graph = {target: needed for target, (_, needed) in rules.items()}
    order = [name for name in TopologicalSorter(graph).static_order() if name in rules]
    depths = dict.fromkeys(sources, 0)
    for target in order:
        depths[target] = 1 + max((depths[needed] for needed in graph[target]), default=0)
        assert depths[target] <= 300, "targets nest at most 300 deep"
    files = dict(sources)
    for action, name, *rest in steps:
        if action == "edit":
            files[name] = rest[0]
        elif action == "build":
            for target in order:
                text = "".join(files[needed] for needed in graph[target])
                files[target] = text.replace(" ", "") if rules[target][0] == "minify" else text
                assert len(files[target]) <= 10_000


def draw_wide(d):
    """A small project under other names, with texts that are easily confused."""
    sources, rules, steps = d.small()
    names = d.pick(d.names(5), d.sample(["out", "Out", "out.js", "./out", "out 2"], 5))
    new = dict(zip(["a", "b", "lib", "cli", "app"], names, strict=True))
    pool = d.choice(ALIKE)
    texts = dict(zip(TEXTS, [*d.sample(pool, 4), d.pick("", pool[0])], strict=True))
    steps = [[action, new[name], *(texts[text] for text in rest)] for action, name, *rest in steps]
    for _ in range(d.size("steps", 33) // 3):
        steps += [d.choice(steps), ["build", new[d.choice(list(rules))]]]
    return (
        {new[name]: texts[text] for name, text in sources.items()},
        {new[name]: [tool, [new[n] for n in needed]] for name, (tool, needed) in rules.items()},
        steps,
    )


MARKS = [" -> ", "->", ",", ", ", "|", ":", "/", "-", "_", ".", " ", "\n", "\x00"]


def draw_shaped(d):
    for mark in MARKS:  # two dependencies that are one if their names are joined
        ab, bc = f"a{mark}b", f"b{mark}c"
        rules = {ab: ["concat", ["c"]], "a": ["concat", [bc]], "b": ["concat", [ab, "a"]]}
        whole = ["build", "b"]
        steps = [whole, whole, ["edit", "c", "z"], ["edit", bc, "z"], whole, ["edit", bc, "x"]]
        yield {"c": "x", bc: "y"}, rules, [*steps, ["build", ab], whole]
    app, doc = ["build", "app"], ["build", "doc"]
    pair = {"app": ["concat", ["aa"]], "doc": ["minify", ["bb"]]}
    sources = {"aa": "v1", "bb": "v1"}
    edit, flips = ["edit", "aa", "v2"], [["edit", "aa", "v2"], ["edit", "aa", "v1"]]
    for count in (50, 128, 512):  # a counter that wraps comes back to where it was
        yield sources, pair, [app, *flips * count, app, app]
    yield sources, pair, [app, edit, *[doc] * 1100, app, app]
    others = [["edit", "bb", "v2"], ["edit", "bb", "v1"]] * 1497
    yield sources, pair, [app, edit, *others, app, app, doc]
    yield sources, pair, [*[flips[0], app, flips[1], app] * 130, app]
    for text in (" x" * 4999 + "{}.", "x" * 5000 + "{}" + "x" * 4999):
        both = pair | {"doc": ["minify", ["aa"]]}
        yield {"aa": text.format(1)}, both, [doc, ["edit", "aa", text.format(2)], doc, doc]
    files = [f"s{n}" for n in range(3000)]
    steps = [app, ["edit", "s2999", "y"], app, ["edit", "s0", "y"], app, app]
    yield dict.fromkeys(files, "x"), {"app": ["concat", files]}, steps
    steps = [app, edit, *(["edit", name, "y"] for name in files[:1100]), app]
    yield dict.fromkeys(files[:1100], "x") | sources, pair, steps
    names = [f"t{n}" for n in range(2998)]
    line = {b: ["concat", [a]] for a, b in pairwise(["aa", *names[:299], "app"])}
    yield sources, line, [app, edit, app]
    fan = {name: ["concat", ["aa"]] for name in names}
    first, last = ["build", names[0]], ["build", names[-1]]
    yield sources, fan | pair, [first, last, edit, app, last, first, last]
    # One build that considers thousands of targets, and meets the first and the last again.
    fan = {name: ["concat", []] for name in names[:2060]}
    fan["app"] = ["concat", [*fan, "t0", "t2059", "aa"]]
    yield sources, fan, [app, ["delete", "t2059"], edit, app]
    for mark in ("\x00", "\n", "|", "\U0010ffff"):  # text moves from one input to the next
        moved = [["edit", "aa", "x"], ["edit", mark, f"{mark} y"]]
        rules = {"app": ["minify", ["aa", mark]], "doc": ["concat", ["app"]]}
        yield {"aa": f"x{mark}", mark: " y"}, rules, [doc, *moved, doc]
