from hypothesis import strategies as st

plain = st.sampled_from(["a", "to", "tea", " ", " ", " ", "é", "日", "本語", "Ａ", "ｱ", "a\xad"])
marked = st.sampled_from(
    ["e\u0301", "e\u0323\u0302", "กิน", "ดี", "ที่", "कु", "का", "か\u3099", "a\u20dd", "ꦏ꧀"]
)
cells = st.lists(plain | marked, max_size=6).map("".join)


def tables(columns):
    rows = st.lists(cells, min_size=columns, max_size=columns)
    widths = st.lists(st.integers(2, 6), min_size=columns, max_size=columns)
    return st.tuples(st.lists(rows, max_size=2), widths)


inputs = st.one_of(tables(1), tables(2), tables(3))
