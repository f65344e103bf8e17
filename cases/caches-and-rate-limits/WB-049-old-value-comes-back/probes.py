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


inputs = st.tuples(rows, st.builds(between_reads, keys, ops, keys))
