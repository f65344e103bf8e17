from itertools import product

from hypothesis import strategies as st

vectors = st.sampled_from(list(product(range(-1, 4), range(-1, 3), range(2)))).map(list)
rows = st.tuples(st.sampled_from(["en", "en", "en", "de"]), vectors)


@st.composite
def searches(draw):
    drawn = draw(st.lists(rows, max_size=5) | st.lists(rows, min_size=5, max_size=9))
    query = draw(vectors)
    ids = draw(st.permutations("abcdefghi"[: len(drawn)]))
    documents = [[doc_id, *row] for doc_id, row in zip(ids, drawn, strict=True)]
    language = draw(st.sampled_from(["en", "de", "de"]))
    return documents, query, language, draw(st.sampled_from([1, 1, 1, 2, 2, 3, 5, 0]))


def rare_language(crowd, score):
    """The only German document ranks below all the English ones."""
    english = [[f"e{n}", "en", [score + 1]] for n in range(crowd)]
    return [["d", "de", [score]], *english], [1], "de", 1


# Many sizes, so that a counterexample is never much longer than it has to be.
crowds = st.sampled_from([4, 5, 6, 8, 11, 16, 21, 32, 51, 101])
rare = st.builds(rare_language, crowds, st.integers(-2, 7))

inputs = st.sampled_from([searches()] * 4 + [rare]).flatmap(lambda chosen: chosen)
