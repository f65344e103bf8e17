from unicodedata import category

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


def check_range(rows, widths):
    assert len(rows) <= 2100 and 1 <= len(widths) <= 300
    assert all(2 <= width <= 2500 for width in widths)
    for row in rows:
        assert len(row) == len(widths), "a row must have one cell for each column"
        for cell in row:
            assert len(cell) <= 5000
            for char in set(cell) - {" "}:
                assert not char.isspace(), "spaces are the only whitespace"
                assert category(char) not in ("Cc", "Cs"), "no control character or surrogate"
            assert all(category(word[0]) != "Mn" for word in cell.split()), "a word begins with Mn"


def draw_wide(d):
    letters = d.pick(
        ["a", "well-", "-", "|", "007", "{}", "%s", "\\"],
        ["한", "\u1112\u1161", "𠮷", "😀", "。", "￥", "ｶﾞ", "⌚"],
        ["Ω", "я", "…", "→", "𝑥", "ﬁ", "\u200b", "\u2060", "\ufeff", "\ue000"],
        ["葛\U000e0100", "a\u034f", "日\u302a", "本\u302e", "a\U0001d165", "a\U0001d167"],
        ["e\u0301", "ที่", "น้ำ", "कि", "कं", "க்", "ཀི", "a\u0488", "か\u309a", "a\ufe20"],
    )
    columns = [d.pick(2, 3, 4, 5, 7, 12) for _ in range(d.pick(1, 1, 2))]
    return [["".join(d.choices([*letters, " "], k=d.randint(1, 6))) for _ in columns]], columns


def draw_shaped(d):
    yield [["a" * 260], ["a" * 258 + " b c"], ["日" * 130 + "\u0301本"], ["a" * 520]], [260]
    yield [["aa " * 260, "bb " * 259, "cc " * 260]], [2, 2, 2]  # 260 lines tall
    yield [[""]] * 2099 + [["ดี"]], [2]
    yield [["ดี"] * 299 + ["a b"]], [2] * 300
    yield [["aดี" * 1100]], [2]  # one word in 1,100 pieces
    yield [["a" * 4100 + "b"]], [100]
    yield [["a " * 2099 + "b"]], [2]
    yield [["a" + " " * 4998 + "b"]], [3]
    for count in (5, 31, 70, 300, 2100):
        yield [["ae" + "\u0301" * count + "b"]], [2]
    for width in (49, 81, 129, 257, 300, 2500):
        yield [["a" * (width - 1) + "ดีb", "c"]], [width, 2]
        if width < 2500:
            yield [["日" * (width // 2) + "本"], ["a" * (width - 2) + " b c"]], [width]
            yield [["a", "日本"]], [width, 2]
    yield [["a"] * 299 + ["日"]], [2500] * 300  # the longest line
    for width in (2499, 2500):  # the widest word
        yield [["日" * 4999 + "本"]], [width]
    # The ends of the runs of marks and of wide characters, and of all characters.
    for letter in ("!", "~", "\u02ff", "\u1100", "\u115f", "\uff60", "\uff61", "\U0010fffd"):
        yield [[letter * 4 + "\u0300\u036f " + letter + "\U000e01ef" * 2, letter]], [3, 2]
