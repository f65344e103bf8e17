from hypothesis import strategies as st

pieces = st.sampled_from(
    [
        "ok",
        "a",
        " ",
        "\r\n",
        "\r\n",
        "\r\n",
        "\n",
        "\n",
        "\r",
        "é",
        "上",
        "😀",
        "！",
        "\f",
        "\u2028",
        "\ufeff",
        "\ufffd",
        "\0",
    ]
)
formats = st.sampled_from(
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]
)
sizes = st.lists(st.sampled_from([1, 1, 1, 2, 2, 3, 4, 6, 0]), max_size=10)


def cut(parts, file_format, lengths):
    mark, encoding = file_format
    data = (mark + "".join(parts)).encode(encoding)
    chunks = []
    for length in lengths:
        if data:
            chunks.append(data[:length])
            data = data[length:]
    return [*chunks, data] if data else chunks


inputs = st.tuples(st.builds(cut, st.lists(pieces, max_size=6), formats, sizes))


def check_range(chunks):
    data = b"".join(chunks)
    assert len(chunks) <= 3000 and len(data) <= 100_000
    data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")


def draw_wide(d):
    # Some end a line for splitlines, and some hold the bytes of an ending or of a mark.
    odd = "\v\x1c\x1e\x85\u2029\x1a\t\u0a0d\u0d0a\u0a00\u0d00\u010a\ufffe\uffff\ufeff\ufefb\uf000\0"
    letters = [*d.sample(odd + "ÿ\ue000\U00010000\U0010ffff", 3), "a", "\r", "\n", "\r\n"]
    mark, encoding = d.pick(("", "utf-8"), *(("\ufeff", f"utf-{n}") for n in (8, "16-le", "16-be")))
    count = d.size("characters", 300)
    data = (mark + "".join(d.choices(letters, k=count))).encode(encoding)
    cuts = sorted(d.choices(range(len(data) + 1), k=d.pick(0, 1, 2, 4, count * 2)))
    return ([data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)],)


def draw_shaped(d):
    for ending in (b"\r", b"\r\n", b"\n"):  # at the end of a long chunk
        yield ([b"a" * 259 + ending, b"\n" + b"b" * 259 + ending],)
    yield ([b"a"] * 259 + [b"\r", b"\nb"],)
    for count in (5, 70, 300, 2990):
        idle = [b""] * count
        yield ([*idle, b"\xff", b"\xfea\0\n\0"],)
        yield ([b"\xef", *idle, b"\xbb\xbfa\n"],)
        yield ([b"a\r", *idle, b"\nb"],)
    yield ([b"\xc3", *idle, b"\xa9\n"],)
    yield ([b"a\r", b"\n"] * 1500,)
    yield ([b"a"] * 2100 + [b"\n"],)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        data = ("\ufeff" + "é\r\n" * 2500 + "😀\r\nz").encode(encoding)
        yield ([data[:1], data[1:-3], data[-3:]],)
        data = ("\ufeff" + "😀\r\n" * 60).encode(encoding)
        yield ([bytes([byte]) for byte in data],)
    yield ([b"\n" * 5000],)
    yield ([b"a" * 99_995 + b"\xc3", b"\xa9\r", b"\nb"],)
    yield ([b"\0" * 100_000],)
    yield ([b"\r" * 66_000 + b"\na"],)
    yield ([b""] * 2999 + [b"a\r"],)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        for letter in "\0\ufeff\ufffe\uffff\U0010ffff":  # repeated, straight after the mark
            data = ("\ufeff" + letter * 3 + "\r" + letter + "\n" + letter).encode(encoding)
            yield ([data],)
            yield ([bytes([byte]) for byte in data],)
