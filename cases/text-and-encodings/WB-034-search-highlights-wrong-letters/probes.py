from hypothesis import strategies as st

pieces = st.sampled_from(
    ["s", "S", "ß", "ss", "Maß", "Fuß", "a", "e", " ", "f", "i", "ﬁ", "oﬃce", "İ", "É", "ς", "."]
)
rare = st.sampled_from(["e\u0301", "\u0131", "\u017f", "ẞ", "ﬂ", "a "])
lines = st.builds(
    lambda left, middle, right: "".join(left + middle + right),
    st.lists(pieces, max_size=4),
    st.lists(rare, max_size=1),
    st.lists(pieces, max_size=3),
)
queries = st.sampled_from(
    [
        "s",
        "ss",
        "ß",
        "SSS",
        "sa",
        "as",
        "MASS",
        "a",
        "e",
        "f",
        "FI",
        "i",
        "ffi",
        "é",
        "Σ",
        ".",
        "a ",
    ]
)

inputs = st.tuples(st.lists(lines, min_size=1, max_size=3) | st.lists(lines, max_size=1), queries)
