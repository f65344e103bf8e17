from hypothesis import strategies as st

pieces = st.sampled_from(
    ["a", "to", " ", "menu", "é", "café", "e\u0301", "λ", "日本", "€", "😀", "\ufffd"]
)
texts = st.lists(pieces, max_size=7).map("".join)
markers = st.sampled_from(["...", "…", "", "~", " »", "👉"])

inputs = st.tuples(texts, st.integers(0, 14), markers)


def check_range(text, limit, marker):
    assert len(text) <= 100_000 and len(marker) <= 3000 and 0 <= limit <= 10**12
    (text + marker).encode()  # refuses a surrogate


def draw_wide(d):
    edges = "\0\x7f\x80\xff\u0100\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"
    fussy = "\r\n\t \xa0?\\.…\ufeff\ufffd\u200d\ufe0f\u0301ﬁ"
    letters = d.pick(edges, fussy, edges + fussy, "aé日😀", "a", "😀")
    count = d.size("text", 3000, least=2)
    text = ("".join(d.choices(letters, k=min(count, 23))) * count)[:count]
    marker = d.pick("", "…", "...", " [more]", d.choice(letters)) * d.size("marker", 300, least=1)
    if len(marker) > 20:
        text += marker + text
    whole, least = len(text.encode()), len(marker.encode())
    near = d.pick(whole, whole - 1, whole - 2, least, least + d.randint(0, whole))
    limit = d.pick(near, near, near, near - 1, d.integer(0, 10**12))
    return text, max(limit, 0), marker


def draw_shaped(d):
    for limit in (259, 260, 261):  # the text, the prefix or the marker fills the field
        yield "é" * 130, limit, "~"
        yield "a" * 270, limit, ""
        yield "é" * 140, limit, "~" * 260
    for count in (300, 2500):
        for letter in "aé日😀":
            text = letter * count
            whole = len(text.encode())
            yield text, whole, "…"
            yield text, whole - 1, "…"
            yield text, 9, "…"
    yield "a" * 1500 + "😀" * 1500, 1600, "…"
    yield "😀" * 1500 + "a" * 1500, 6100, "…"
    yield "e" + "\u0301" * 2500, 4001, ""
    for limit in (8999, 9000, 9003):
        yield "日" * 3100, limit, "…" * 3000
    yield "a" * 99_999 + "é", 100_000, "…"
    yield "é" * 100_000, 200_000, "…"
    top = "\U0010ffff"  # the most bytes that a text and a marker can have
    for limit in (399_999, 400_000):
        yield top * 100_000, limit, top * 3000
    for limit in (11_999, 12_000, 12_004):
        yield top * 3002, limit, top * 3000
    for limit in (2**16, 2**31, 2**32 + 5, 10**12):
        yield top * 9, limit, "…"
    for limit in (8, 9):
        yield "\0" * 9, limit, "\0"
