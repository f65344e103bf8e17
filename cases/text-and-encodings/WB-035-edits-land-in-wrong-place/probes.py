from hypothesis import strategies as st

pieces = st.sampled_from(["a", "bc", " ", "é", "日", "😀", "🎉", "𝑥", "\n", "\n", "\f", "！"])
rare = st.sampled_from(["e\u0301", "\r", "\uffff", "\U00010000", "𠮷"])
texts = st.builds(
    lambda left, middle, right: "".join(left + middle + right),
    st.lists(pieces, max_size=3),
    st.lists(rare, max_size=1),
    st.lists(pieces, max_size=6),
)
positions = st.sampled_from(
    [[line, column] for line in (0, 0, 0, 1, 1, 2, 3) for column in range(8)]
)
edits = st.builds(
    lambda one, other, new: [list(min(one, other)), list(max(one, other)), new],
    positions,
    positions,
    st.sampled_from(["X", "", "yz", "😀", "\n"]),
)

inputs = st.tuples(texts, st.lists(edits, min_size=1, max_size=3) | st.lists(edits, max_size=1))
