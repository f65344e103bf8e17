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
