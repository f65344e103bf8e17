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


def check_range(line):
    assert len(line) <= 20_000
    line.encode()  # refuses a surrogate


def draw_field(d, count):
    foreign = [r"\x41", r"\u00e9", r"\101", r"\0", r"\b", r"\T", r"\"", r"\'", r"\1", "\\\n", "\\é"]
    plain = ['"', "'", ",", "NULL", "None", "%s", "{}", "\r\n", "\x85", "\u2028", "\ufeff", "😀"]
    escapes = ["\\\\", r"\n", r"\t", "\\", "n", "t", r"\N"]
    parts = [d.choice(d.pick(foreign, plain, escapes, escapes, [d.digits(20)])) for _ in range(7)]
    return "".join((parts * count)[:count])


def draw_wide(d):
    fields = [draw_field(d, d.size("parts", 300)) for _ in range(d.randint(1, 3))]
    return ("\t".join(fields + [d.pick(r"\N", r"a\\n", "")] * (d.size("fields", 300) // 2)),)


def draw_shaped(d):
    for ending in ("\\", "\\\\", r"\n", "\t", "\t\\N"):  # the last of 260 characters
        yield ("a" * 259 + ending,)
    for run in (r"\n", r"\t", "\\\\", r"\d", r"\\n", "a"):
        yield (run * 2500 + r"\\n\t",)
    for count in (17, 65, 257, 2501):
        yield ("\\" * count + "n\t" + "\\" * (count + 1) + "n",)
    yield ("a" * 19_995 + r"\\n\t",)
    yield ("a" + r"\n" * 9999,)
    yield ("\t" * 5000 + "\\N\t\\\\n",)
    # Whatever might stand in for a backslash is in the data too.
    for first in (0, 0x100, 0x2000, 0x2400, 0xE000, 0xF800, 0xFD00, 0xFE00, 0xFF00, 0x10FF00):
        yield ("".join(map(chr, range(first, first + 256))) + r"\\n",)
    yield ("\U0001f600\U000e0000\U000f0000\U000ffffd\U000fffff\U00100000" + r"\\n",)
    marks = "\0\x01\x02\x1f\ue000\uffff\U0010ffff@#$%~_|§"
    yield (" ".join(mark * 8 for mark in marks) + "\0\x01\0\x02\x01\0\ue000\ue001" + r"\\n",)
    words = "B BS BSL BSLASH SLASH BACKSLASH ESC TMP TEMP PLACEHOLDER".split()
    for left, right in [*((mark * 2, mark * 2) for mark in marks), ("<<", ">>"), ("{{", "}}")]:
        yield (" ".join(left + word + right for word in [*words, *map(str.lower, words)]) + r"\\n",)
    yield ("\t" * 20_000,)
    yield ("\\" * 20_000,)
    yield ("a" + "\\" * 19_999,)
    for mark in ("\0", "\uffff", "\U0010ffff"):
        starts = ["", "\\", "\\\\", r"\N", r"\n"]
        yield ("\t".join(start + mark * count for start in starts for count in (1, 2, 9)),)
