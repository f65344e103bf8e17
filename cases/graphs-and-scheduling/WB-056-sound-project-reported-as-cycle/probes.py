from hypothesis import strategies as st

MODULES = ["app", "ui", "api", "db", "log"]


@st.composite
def projects(draw):
    names = draw(st.permutations(MODULES))
    imports = {}
    for position, name in enumerate(names[:-1]):
        below = st.sampled_from(names[position + 1 :])
        if needed := draw(st.lists(below, max_size=3)):
            imports[name] = needed
    if draw(st.booleans()):
        imports.setdefault(draw(st.sampled_from(names)), []).append(draw(st.sampled_from(names)))
    return imports, draw(st.sampled_from([names[0], names[0], names[1]]))


inputs = projects()
