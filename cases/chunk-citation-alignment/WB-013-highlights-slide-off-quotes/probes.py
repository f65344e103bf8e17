from hypothesis import strategies as st

# Each word as it is printed, and as it is quoted.
WORDS = [
    ("tax", "tax"),
    ("Tax", "tax"),
    ("is", "IS"),
    ("a", "a"),
    ("re-\nfund", "refund"),
    ("re-\nfund", "re"),
    ("re-[3]\nfund", "fund"),
    ("co-op", "co-op"),
    ("co-op", "coop"),
    ("is[24]", " is[2] "),
    ("re-[3]\nfund", "refund"),
    ("re-\nfund", "re-\nfund"),
    ("(a)", "(a)"),
    ("pre- \nor", "pre- or"),
]
GAPS = [" ", " ", "  ", "\n", " \n  ", "[1] ", " [12] ", "-\n", "", "-\n ", " -\n", "\n\n", "-\n\n"]
pieces = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS))
strays = st.sampled_from(["tax", "a", "fee", "", " ", "[1]", " is\n", "re-\nfund", "tax[2]  is"])


@st.composite
def documents(draw):
    parts = draw(st.lists(pieces, max_size=6))
    margin = draw(st.sampled_from(["", "", "  ", "[1]"]))
    source = margin + "".join(printed + gap for (printed, _), gap in parts)
    words = [quoted for (_, quoted), _ in parts]
    quotes = []
    for index in range(len(words)):
        length = draw(st.sampled_from([1, 1, 0, 0, 2]))
        if length:
            quotes.append(" ".join(words[index : index + length]))
    if draw(st.booleans()):
        quotes.insert(draw(st.integers(0, len(quotes))), draw(strays))
    return source, quotes


inputs = documents()
