from hypothesis import strategies as st

pieces = st.sampled_from(
    ["s", "S", "ß", "ss", "Maß", "Fuß", "a", "e", " ", "f", "i", "ﬁ", "oﬃce", "İ", "É", "ς", "."]
)
lines = st.lists(pieces, max_size=7).map("".join)
queries = st.sampled_from(
    ["s", "ss", "ß", "SSS", "sa", "as", "MASS", "a", "e", "f", "FI", "i", "ffi", "é", "Σ", "."]
)

inputs = st.tuples(st.lists(lines, min_size=1, max_size=3) | st.lists(lines, max_size=1), queries)
