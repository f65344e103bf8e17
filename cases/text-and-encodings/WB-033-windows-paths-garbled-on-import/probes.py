from hypothesis import strategies as st

escapes = st.sampled_from(["\\\\", r"\n", r"\t"])
others = st.sampled_from(["n", "t", "N", "C:", "dir", "é", " ", "\\", r"\r", r"\N"])
rare = st.sampled_from(["\0", "\x01", "\x1f", "\r", "\n", "\ue000", "\uffff"])
texts = st.lists(st.one_of(escapes, others, others | rare), max_size=6).map("".join)
fields = st.one_of(texts, texts, st.sampled_from([r"\N", r"\\N", ""]))

inputs = st.tuples(st.lists(fields, min_size=1, max_size=3).map("\t".join))
