from hypothesis import strategies as st

urls = st.sampled_from(["/", "/", "/", "/faq"])
headers = st.sampled_from(
    [
        {**lang, **theme}
        for lang in ({}, {"lang": "en"}, {"lang": "fr"})
        for theme in ({}, {"theme": "dark"}, {"theme": "light"})
    ]
)
vary = st.sampled_from(
    [["lang"], ["theme"], ["lang", "theme"], ["theme", "lang"], [], ["*"], ["lang", "*"]]
)


def with_bodies(requests):
    return [
        [url, dict(sent), list(names), f"v{number}"]
        for number, (url, sent, names) in enumerate(requests, 1)
    ]


inputs = st.tuples(st.lists(st.tuples(urls, headers, vary), max_size=6).map(with_bodies))
