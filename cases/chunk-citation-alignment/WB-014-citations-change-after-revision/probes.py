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


def check_range(text, citations, revisions):
    length = len(text)
    assert length <= 100_000 and text.isascii()
    assert len(citations) <= 2000 and all(0 <= start < end <= length for start, end in citations)
    assert len(revisions) <= 2000 and sum(map(len, revisions)) <= 2000
    for revision in revisions:
        free = 0
        for start, end, new in sorted(revision):
            assert free <= start <= end <= length, "edits must be in range, and apart"
            assert new.isascii()
            free = end + 1
        length += sum(len(new) - (end - start) for start, end, new in revision)
        assert length <= 100_000


def draw_wide(d):
    """A small history after a long preamble or in odd characters, or one with many edits."""
    text, citations, revisions = d.small()
    if (count := d.size("edits", 70)) > 6:
        text, cuts = "abcdefg" * count, [d.sample(range(0, 3 * count, 3), n) for n in (count, 3)]
        citations = [sorted(d.sample(range(len(text) + 1), 2)) for _ in range(4)]
        revisions = [[[n, n + d.randrange(3), "X" * d.randrange(4)] for n in cut] for cut in cuts]
        return text, citations, revisions
    shift = d.pick(0, 5, 95, 254, 300, 995, 1020)
    odd = str.maketrans("ano", "".join(d.sample("an\0\n\r\t\\ 0[]{}|~#", 3)))
    citations = [[start + shift, end + shift] for start, end in citations]
    revisions = [
        [[start + shift, end + shift, new.translate(odd)] for start, end, new in revision]
        for revision in revisions
    ]
    return "." * shift + text.translate(odd), citations, revisions


def draw_shaped(d):
    cited = [[0, 260], [259, 260], [0, 259]]  # all 260 characters go, or all but one
    for edit in ([0, 260, ""], [0, 260, "x"], [0, 259, ""], [260, 260, "x"], [259, 260, "x"]):
        yield "." * 260, cited, [[edit]]
    yield "a fox", [[2, 5]], [[[0, 0, "x"]]] * 1999 + [[[2002, 2002, "l"]]]
    many = [[2 * n, 2 * n + 1, ""] for n in range(2000)]
    yield "ab" * 2002, [[3997, 4002], [3998, 3999], [1, 4]], [many[::-1]]
    yield "a red fox", [[2, 5]] * 1999 + [[6, 9]], [[[0, 1, "the"]]]
    yield "a fox", [[2, 5], [0, 3]], [[[1, 1, "x" * 99_995]], [[1, 99_990, ""]]]
    for edge in (9999, 2**15, 2**16, 99_990):
        cited = [[edge, edge + 5], [edge + 2, edge + 5], [edge - 2, edge], [edge + 2, edge + 3]]
        edits = [[edge + 2, edge + 3, "b"], [edge, edge, "oh "], [1, 3, ""]]
        yield "." * edge + "a fox", cited, [edits]
    yield "." * 5000, [[0, 5000], [1, 4999]], [[[0, 4998, "x"]]]
    ends = [[99_999, 100_000], [99_998, 100_000], [0, 1]]
    yield "." * 99_998 + "\0\x7f", ends, [[[0, 1, ""]], [[99_999, 99_999, "\x7f"]]]
    churn = [[[0, 0, "x" * 99_995]], [[0, 99_995, ""]]]  # more is typed than the document can hold
    yield "a fox", [[0, 5], [4, 5]], [*churn, churn[0], [[99_999, 99_999, ""]]]
    odd = "\0\0\x7f\x7f\r\n"
    yield (
        odd,
        [[0, 6], [1, 3], [2, 4], [4, 5]],
        [[[2, 4, "\x7f\0"], [5, 5, "\0"]], [[0, 1, "\x7f"]]],
    )
