from hypothesis import strategies as st

pieces = st.sampled_from(
    ["a", "to", " ", "menu", "é", "café", "e\u0301", "λ", "日本", "€", "😀", "\ufffd"]
)
texts = st.lists(pieces, max_size=7).map("".join)
markers = st.sampled_from(["...", "…", "", "~", " »", "👉"])

inputs = st.tuples(texts, st.integers(0, 14), markers)
