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
    # A large collection on the query's own subject.
    crowd = draw(st.sampled_from([0] * 27 + [12, 12, 120]))
    documents += [[f"n{n}", "en", [3 * value for value in query]] for n in range(crowd)]
    language = draw(st.sampled_from(["en", "de", "de"]))
    return documents, query, language, draw(st.sampled_from([1, 1, 1, 2, 2, 3, 5, 0]))


inputs = searches()
