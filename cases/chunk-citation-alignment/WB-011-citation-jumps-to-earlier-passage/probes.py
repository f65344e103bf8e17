import re

from hypothesis import strategies as st

words = st.sampled_from(["no ", "no ", "no ", "not ", "a ", "a  ", "fee. ", "fee   "])
texts = st.builds(
    lambda margin, parts, trim: margin + trim("".join(parts)),
    st.sampled_from(["", "", " "]),
    st.lists(words, min_size=3, max_size=9) | st.lists(words, max_size=4),
    st.sampled_from([str.rstrip, str]),
)
windows = st.sampled_from([(size, overlap) for size in range(1, 5) for overlap in range(size)])
citations = st.builds(
    lambda chunk, start, length: [chunk, start, start + length],
    st.sampled_from([0, 1, 1, 2, 2, 3, 4]),
    st.sampled_from([0, 0, 0, 1, 3, 4]),
    st.sampled_from([1, 2, 2, 3, 5]),
)


def chant(word, gaps, window):
    """One word over and over, with the first word of each later chunk cited."""
    size, overlap = window
    text = word + "".join(" " * gap + word for gap in gaps)
    chunks = range(1, len(gaps) // (size - overlap) + 1)
    return text, size, overlap, [[chunk, 0, len(word)] for chunk in chunks]


prose = st.builds(
    lambda text, window, cited: (text, *window, cited),
    texts,
    windows,
    st.lists(citations, min_size=1, max_size=4),
)
chants = st.builds(
    chant,
    st.sampled_from(["a", "no", "no,"]),
    st.lists(st.sampled_from([1, 1, 2, 4]), min_size=3, max_size=5),
    windows,
)

inputs = st.sampled_from([prose, prose, chants]).flatmap(lambda chosen: chosen)


def check_range(text, size, overlap, cited):
    assert len(text) <= 100_000 and text.isascii() and text.isprintable()
    assert len(text.split()) <= 5000 and len(cited) <= 3000
    assert 0 <= overlap < size <= 10**6
    assert all(0 <= chunk <= 10**18 and 0 <= start < end <= 10**18 for chunk, start, end in cited)


def cite_edges(text, size, overlap, chunks):
    """All of each of these chunks, and one character more."""
    spans = [word.span() for word in re.finditer("[^ ]+", text)]
    cited = []
    for chunk in chunks:
        window = spans[chunk * (size - overlap) :][:size]
        length = window[-1][1] - window[0][0] if window else 1
        cited += [[chunk, 0, length], [chunk, length, length + 1]]
    return text, size, overlap, cited


def draw_wide(d):
    odd = ["007", "7", "1,000", "it's", "re-do", "(a)", "a.*", "\\b", "[", "-", "_", "No", "no"]
    pool = d.sample([*odd, "~|", "x" * d.pick(2, 21, 70)], d.pick(1, 2, 3))
    count = d.size("words", 300, least=1)
    text = "".join(" " * d.pick(1, 1, 1, 2, 9) + d.choice(pool) for _ in range(count))
    text = d.pick(text, text.lstrip(), text + "  ")
    size = d.pick(1, 2, d.randint(1, count), d.randint(1, count), d.integer(1, 10**6))
    overlap = d.pick(0, size - 1, d.randrange(size))
    last = max(0, -((size - count) // (size - overlap)))
    *given, cited = cite_edges(text, size, overlap, sorted({d.randint(0, last), last, last + 1}))
    huge = d.integer(1, 10**18)
    return *given, [*cited, d.pick([huge, 0, 1], [0, 0, huge], [0, huge - 1, huge])]


def draw_shaped(d):
    for count in (259, 260, 261):  # around the last of 260 words, and of 260 chunks
        yield cite_edges("no " * count, 260, 0, [0, 1, 2])
        yield cite_edges("no " * count, 1, 0, [258, 259, 260, 261])
        yield cite_edges("no " * count, 3, 2, [256, 257, 258, 259])
    yield cite_edges("no " * 5000, 2, 1, [255, 256, 257, 1024, 4998, 4999])
    yield cite_edges("no " * 5000, 4500, 4000, [0, 1, 2])
    yield cite_edges("no " * 300, 300, 299, [0, 1])  # the last word is reached exactly
    yield cite_edges("no " * 900, 600, 300, [1, 2])
    yield cite_edges(" " * 3000 + "no" + " " * 70_000 + "no no" + " " * 26_993, 2, 1, [0, 1, 2])
    yield cite_edges("x" * 49_998 + " " + "x" * 49_999 + " x", 1, 0, [0, 1, 2])
    yield "no no", 1, 0, [[0, 0, 1]] * 2999 + [[1, 0, 2]]
    yield cite_edges(" ".join(["~" * 19] * 4999 + ["!" * 20]), 10**6, 10**6 - 1, [0, 1])
    yield cite_edges(" ".join(["~" * 19] * 4999 + ["~" * 20]), 1, 0, [3277, 4999, 5000])
    yield cite_edges(" " * 99_999 + "!", 1, 0, [0, 1])
    yield (
        "no no",
        10**6,
        0,
        [[10**18, 10**18 - 1, 10**18], [2**58, 0, 1], [0, 0, 10**18], [0, 4, 5]],
    )
