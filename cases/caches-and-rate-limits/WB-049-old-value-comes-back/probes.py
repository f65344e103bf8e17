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
