from hypothesis import strategies as st

vectors = st.sampled_from([(x, y) for x in range(-1, 4) for y in range(-1, 3)]).map(list)
rows = st.tuples(st.sampled_from(["en", "en", "en", "de"]), vectors)


@st.composite
def searches(draw):
    drawn = draw(st.lists(rows, max_size=5) | st.lists(rows, min_size=5, max_size=9))
    query = draw(vectors)
    # A large collection on the query's own subject.
    crowd = draw(st.sampled_from([0] * 9 + [12]))
    drawn += [("en", [3 * query[0], 3 * query[1]]) for _ in range(crowd)]
    ids = draw(st.permutations("abcdefghijklmnopqrstu"[: len(drawn)]))
    documents = [[doc_id, *row] for doc_id, row in zip(ids, drawn, strict=True)]
    language = draw(st.sampled_from(["en", "de", "de"]))
    return documents, query, language, draw(st.sampled_from([1, 1, 1, 2, 2, 3, 5, 0]))


inputs = searches()
