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
