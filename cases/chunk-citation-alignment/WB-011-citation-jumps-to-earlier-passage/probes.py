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

inputs = st.builds(
    lambda text, window, cited: (text, *window, cited),
    texts,
    windows,
    st.lists(citations, min_size=1, max_size=4),
)
