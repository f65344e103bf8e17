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
