from hypothesis import strategies as st

escapes = st.sampled_from(["\\\\", r"\n", r"\t"])
others = st.sampled_from(["n", "t", "N", "C:", "dir", "é", " ", "\\", r"\r", r"\N"])
rare = st.sampled_from(["\0", "\x01", "\x1f", "\r", "\n", "\ue000", "\uffff"])
texts = st.lists(st.one_of(escapes, others, others | rare), max_size=6).map("".join)
# No character is free to stand in for a backslash while the other escapes are replaced.
stand_ins = st.builds(
    "a{}b".format,
    st.sampled_from(
        [
            "\x02\x03",
            "\a\b",
            "\x1a\x1b",
            "\x1e\x7f",
            "\ufffd\ufffe",
            "§¤",
            "#@$",
            "|~^",
            "/%&",
            "*?!",
        ]
    ),
)
nulls = st.sampled_from([r"\N", r"\\N", "", r" \N", r"\N "])
fields = st.sampled_from([texts] * 4 + [nulls, stand_ins]).flatmap(lambda kind: kind)

inputs = st.tuples(st.lists(fields, min_size=1, max_size=3).map("\t".join))
