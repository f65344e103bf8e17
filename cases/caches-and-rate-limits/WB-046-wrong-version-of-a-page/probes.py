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


mixed = st.lists(st.tuples(urls, headers, vary), max_size=6)

inputs = st.tuples((mixed | one_page()).map(with_bodies))
