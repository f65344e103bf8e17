from hypothesis import strategies as st

urls = st.sampled_from(["/", "/", "/", "/faq"])
headers = st.sampled_from(
    [
        {**lang, **country}
        for lang in ({}, {"lang": "en"}, {"lang": "fr"})
        for country in ({}, {"country": "fr"}, {"country": "ca"})
    ]
)
vary = st.sampled_from(
    [["lang"], ["country"], ["lang", "country"], ["country", "lang"], [], ["*"], ["lang", "*"]]
)


def with_bodies(requests):
    return [
        [url, dict(sent), list(names), f"v{number}"]
        for number, (url, sent, names) in enumerate(requests, 1)
    ]


@st.composite
def one_page(draw):
    """Many visitors to a page with one rule, and then one of them again."""
    names = draw(vary)
    visitors = draw(st.lists(headers, min_size=3, max_size=7))
    return [("/", sent, names) for sent in [*visitors, draw(st.sampled_from(visitors))]]


@st.composite
def changed_rule(draw):
    """Two responses with different rules, other visitors, and one whom both suit."""
    first, second = draw(st.permutations(["lang", "country"]))
    one, other = draw(st.permutations(["fr", "ca", "fr-ca"]))[:2]
    stored = [("/", {first: one}, [first]), ("/", {second: other}, [second])]
    both = {first: one, second: other}
    visitors = st.sampled_from([{first: one}, {second: other}, {first: other}])
    later = [*draw(st.lists(visitors, min_size=1, max_size=2)), both]
    return stored + [("/", sent, [second]) for sent in later]


def with_plain_bodies(requests, bodies):
    """Bodies may be empty, and need not differ."""
    return [
        [url, dict(sent), list(names), bodies[number % len(bodies)]]
        for number, (url, sent, names) in enumerate(requests)
    ]


bodies = st.sampled_from([["", "hi", "yo"], ["hi", "", "yo"], ["hi", "hi", "yo"]])
mixed = st.lists(st.tuples(urls, headers, vary), max_size=6)

inputs = st.tuples(
    (mixed | one_page() | changed_rule()).map(with_bodies)
    | st.builds(with_plain_bodies, one_page(), bodies)
)
