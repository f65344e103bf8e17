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
