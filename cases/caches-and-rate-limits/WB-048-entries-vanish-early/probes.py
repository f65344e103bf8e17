from hypothesis import strategies as st

keys = st.sampled_from("abcd")
ttls = st.integers(1, 6)
arguments = {
    "put": (keys, st.sampled_from([1, 1, 1, 2, 2, 3, 5]), ttls),
    "touch": (keys, ttls),
    "delete": (keys,),
    "wait": (st.integers(1, 3),),
    "keys": (),
}
forms = {name: st.tuples(st.just(name), *args).map(list) for name, args in arguments.items()}
op = st.sampled_from(["put"] * 5 + ["touch", "touch", "wait", "wait", "delete", "keys"]).flatmap(
    forms.get
)


@st.composite
def runs(draw):
    budget = draw(st.integers(1, 5))
    warm = draw(st.sampled_from([0, budget, budget]))
    ops = [["put", key, 1, draw(ttls)] for key in "ecadb"[:warm]]
    watched = draw(st.booleans())
    for drawn in draw(st.lists(op, max_size=4) | st.lists(op, min_size=4, max_size=8)):
        ops.append(drawn)
        if watched and drawn[0] in ("put", "wait"):
            ops.append(["keys"])
    return budget, ops if ops[-1:] == [["keys"]] else [*ops, ["keys"]]


@st.composite
def renewals(draw):
    """A full cache in which deadlines move, watched while time passes or new entries arrive."""
    held = "dbeac"[: draw(st.integers(3, 5))]
    ops = [["put", key, draw(st.integers(1, 2)), draw(st.integers(2, 7))] for key in held]
    budget = sum(size for _, _, size, _ in ops)
    ops.append(["wait", 1])
    for key in draw(st.lists(st.sampled_from(held), min_size=1, max_size=2)):
        ops.append(["touch", key, draw(ttls)])
    for key in "fgh":
        ops += [draw(st.sampled_from([["wait", 1], ["wait", 2], ["put", key, 2, 9]])), ["keys"]]
    return budget, ops


inputs = st.sampled_from([runs(), runs(), renewals()]).flatmap(lambda kind: kind)
