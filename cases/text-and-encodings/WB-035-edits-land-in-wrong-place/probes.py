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


def check_range(text, edits):
    assert len(edits) <= 2500
    everything = text + "".join(new for _, _, new in edits)
    assert len(everything) <= 100_000
    everything.encode()  # refuses a surrogate
    for start, end, _ in edits:
        assert len(start) == len(end) == 2 and all(0 <= n <= 2**32 for n in [*start, *end])
        assert start <= end, "start must not be after end"


def draw_wide(d):
    odd = "\0\r\v\x1c\x85\u2028\t\ufeff\ufffe\ufffd\ud7ff\ue000\uffff\u200d\ufe0f"
    high = "\U00010000\U0001f1ea\U0001f3fd\U00020000\U000e0100\U0010ffff"
    # In UTF-16, the last three hold the bytes of a line feed or of a surrogate.
    letters = d.pick(odd + high * 2, high + "ab", "a😀", "😀\u0a00\u010aØ")
    lines = [d.pick("a😀", "", "bcd") for _ in range(d.size("lines", 300) - 1)]
    lead = d.pick("😀", "a") * (d.size("columns", 300) - 1)
    last = lead + "".join(d.choices(letters, k=d.randint(1, 6)))
    units = len(last.encode("utf-16-le")) // 2

    def position():
        row = d.pick(*[len(lines)] * 6, len(lines) + 1, 0, d.integer(0, 2**32))
        near = max(units - d.randint(0, 9), 0)
        return [row, d.pick(near, near, near, d.integer(0, 2**32))]

    edits = [
        [*sorted([position(), position()]), d.pick("X", "", "\r\n", r"\1", d.choice(letters))]
        for _ in range(d.randint(1, 3))
    ]
    return "\n".join([*lines, last]) + d.pick("", "\n", "\nend", "\r\nend"), edits


def draw_shaped(d):
    for near in (259, 260, 261):  # around the last of 260 lines, and of 260 columns
        for last in ("b", ""):
            yield "a\n" * 259 + last, [[[near, 0], [near, 0], "X"]]
        yield "a\n" * 259 + "😀b", [[[258, 1], [near, 2], "X"]]
        for line in ("a" * 260, "a" * 258 + "😀", "a" * 259 + "😀b"):
            yield line + "\nc", [[[0, near], [0, near], "X"]]
    yield "😀" * 2500 + "ab", [[[0, 4999], [0, 5001], "X"]]
    yield "😀" + "a" * 99_990 + "bc\nd", [[[0, 0], [0, 99_993], "X"]]
    yield "😀\n" * 2500 + "😀ab\nc", [[[2500, 2], [2500, 3], "X"]]
    yield "\n" * 70_000 + "😀ab\nc", [[[0, 0], [70_000, 2], "X"]]
    yield "ab", [[[0, 1], [0, 1], "😀" * 2500], [[0, 4999], [0, 2**32], "X"]]
    yield "😀ab", [[[0, 2], [0, 3], "X"]] * 2499 + [[[0, 3], [0, 4], "Y"]]
    yield "😀", [[[0, 2], [0, 2], str(n % 10)] for n in range(300)]
    for row in range(7, 30):
        yield "😀abc" + "\n" * row + "😀d", [[[row, 2], [row, 3], "X"]]
    for far in (1000, 10**6, 10**9, 2**32):
        yield "😀a\nb\nc", [[[0, far], [1, 0], "X"], [[1, far], [far, 0], "Y"]]
    top = "\U0010ffff"  # the last column and the last line that a text can have
    yield top * 100_000, [[[0, 1], [0, 199_999], ""]]
    yield "\n" * 99_999 + top, [[[1, 0], [99_999, 1], ""]]
    for far in (2**16, 2**31, 2**32 - 1, 2**32):
        yield top + "\0\0\n\0" + top, [[[0, 3], [0, far], "\0"], [[far, far], [far, far], top]]
