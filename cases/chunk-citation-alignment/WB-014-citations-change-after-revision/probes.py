from hypothesis import strategies as st

texts = st.sampled_from(["a fox", "a red fox", "we pay tax", "no no no"])
insertions = st.sampled_from(["", "", "s", "no", "old "])
steps = st.tuples(st.integers(0, 3), st.sampled_from([0, 0, 1, 2, 3, 5]), insertions)


@st.composite
def histories(draw):
    text = draw(texts)
    length = len(text)
    spans = [[start, end] for end in range(length + 1) for start in range(end)]
    citations = draw(st.lists(st.sampled_from(spans), min_size=1, max_size=3))
    revisions = []
    for plan in draw(st.lists(st.lists(steps, max_size=3), max_size=3)):
        edits = []
        free = 0
        for gap, removed, new in plan:
            start = free + gap
            if start <= length:
                edits.append([start, min(start + removed, length), new])
                free = start + removed + 1
        length += sum(len(new) - (end - start) for start, end, new in edits)
        revisions.append(draw(st.permutations(edits)))
    return text, [list(span) for span in citations], revisions


@st.composite
def retypings(draw):
    """Some characters are replaced by the very same ones."""
    text = draw(texts)
    spans = [(start, end) for end in range(len(text) + 1) for start in range(end)]
    start, end = draw(st.sampled_from(spans))
    return text, [list(draw(st.sampled_from(spans)))], [[[start, end, text[start:end]]]]


inputs = st.sampled_from([histories()] * 5 + [retypings()]).flatmap(lambda chosen: chosen)
