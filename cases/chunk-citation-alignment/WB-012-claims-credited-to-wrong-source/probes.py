from hypothesis import strategies as st

plain = st.sampled_from([" Hot", " dry", " in 2 days", " ", ""])
# Answers have punctuation of their own, which has to come through untouched.
marked = st.sampled_from(
    [" step (1)", " set {1}", " tag <1>", " #1", " 5% off", " $2", " @1", " *a_1*", " a|b", " ~2!"]
)
claims = st.builds(
    "{}[{}]".format,
    plain | marked,
    st.sampled_from([1, 1, 2, 2, 3, 3, 4, 5, 0, 10, 11, 100]),
)
answers = st.builds(
    lambda parts, stop: "".join(parts).lstrip() + stop,
    st.lists(claims, max_size=6),
    st.sampled_from([".", ""]),
)
pages = st.sampled_from(["faq", "wiki", "blog", "spec"])
sources = (
    st.lists(pages, max_size=5)
    | st.lists(pages, min_size=2, max_size=4, unique=True)
    | st.lists(pages, min_size=10, max_size=11)
)

surveys = st.permutations(range(1, 12)).map(
    lambda order: ("Hot" + "".join(f"[{number}]" for number in order), list("abcdefghijk"))
)
usual = st.tuples(answers, sources)

inputs = st.sampled_from([usual] * 19 + [surveys]).flatmap(lambda chosen: chosen)
