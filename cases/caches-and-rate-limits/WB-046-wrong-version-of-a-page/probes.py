import re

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


ALIKE = [
    ["en", "EN", "en "],
    ["7", "07", "7.0"],
    ["é", "e\u0301", "e"],
    ["en,fr", "fr,en", "en, fr"],
]
ALIKE += [["None", "*", "-"], ["en", "en-GB", "en;q=0.9"], ["k" * 299 + last for last in "abc"]]
PAGES = [["/a", "/A"], ["/a", "/a/"], ["/a", "/a?b=1"], ["/?a=1&b=2", "/?b=2&a=1"], ["/a", "/%61"]]


def check_range(exchanges):
    assert len(exchanges) <= 3000
    for url, sent, listed, body in exchanges:
        assert len(sent) <= 300 and len(listed) <= 300
        named = [*sent, *(name for name in listed if name != "*")]
        assert all(re.fullmatch("[a-z0-9-]+", name) for name in named)
        assert all(sent.values()), "a header's value must not be empty"
        assert all(len(text) <= 3000 for text in [url, body, *named, *sent.values()])


def draw_wide(d):
    pages = d.choice(PAGES)[: d.pick(1, 2)]
    fields = d.pick(["accept", "accept-language"], ["cookie", "authorization"], d.names(3, "ab-1"))
    texts = d.choice(ALIKE)
    rules = [d.sample(fields, d.pick(0, 1, 1, 1, 2, 2)) for _ in range(d.pick(1, 2, 3))]
    exchanges = []
    for number in range(d.size("exchanges", 70) + 2):
        sent = {name: d.choice(texts) for name in d.sample(fields, len(fields)) if d.chance(0.7)}
        listed = d.choice(rules) + d.pick([], [], [], [], [], [], ["*"], fields[:1])
        exchanges.append([d.choice(pages), sent, listed, f"v{number}"])
    return (exchanges,)


def visits(listed, requests):
    return [["/", sent, listed, f"v{number}"] for number, sent in enumerate(requests)]


# The lowest and highest characters: alone, repeated and after a prefix.
EXTREME = [
    stem + end * count
    for stem in ("", "a")
    for end in ("\U0010ffff", "\0", "\uffff")
    for count in (2, 1)
] + ["a", "", "\U0010ffff" * 300]


SEPARATORS = [" -> ", "->", ", ", *",|:/-_. \n\0"]


def draw_shaped(d):
    fields = {f"h{n}": "x" for n in range(260)}  # just past 256 headers, all or all but one alike
    yield (visits(list(fields), [fields, fields | {"h259": "y"}, fields, {}, {}]),)
    yield (visits(["a"], [{"a": str(n)} for n in [*range(260), 259, 258, 0, 260, 260]]),)
    for mark in SEPARATORS:
        split = [("/a", f"b{mark}c"), (f"/a{mark}b", "c"), ("/a", "b"), (f"/a{mark}a", "b")]
        yield ([[url, {"a": text}, ["a"], f"v{n}"] for n, (url, text) in enumerate(split * 2)],)
        yield (visits(["a", "b"], [{"a": f"x{mark}y", "b": "z"}, {"a": "x", "b": f"y{mark}z"}]),)
    for mark in ["", *",;|:&= /-\n\t\0\x1f"]:  # values that run together when they are joined
        pairs = [{"a": f"x{mark}y", "b": "z"}, {"a": "x", "b": f"y{mark}z"}, {"a": "x", "b": "y"}]
        pairs += [{"a": f"x{mark}b{equals}y"} for equals in "=:"]
        yield (visits(["a", "b"], pairs),)
    for text in "None null none - * ? 0 -1 missing absent MISSING <missing> __missing__ \0".split():
        yield (visits(["a"], [{}, {"a": text}, {}]),)
    long = ["k" * 2999 + last for last in "aba"]
    yield (visits(["a"], [{"a": text} for text in long]),)
    yield ([[text, {}, [], text] for text in long],)
    same = dict.fromkeys(d.names(299), "x")
    yield (visits([*same, "z"], [same, same | {"z": "x"}, same | {"z": "y"}, same]),)
    # An old variant, and a newer one that suits the same request. A scan of every variant
    # has time for the second length, if not for the third.
    for others in (9, 1030, 2060):
        stored = visits(["a"], [{"a": str(n)} for n in [*range(others), 0, others - 1]])
        both = {"a": str(others - 1), "b": "x"}
        yield ([*stored, ["/", {"b": "x"}, ["b"], "newer"], ["/", both, [], "unused"]],)
    pages = [[f"/{name}", {}, [], "old"] for name in d.names(2999)]
    yield ([*pages, [pages[0][0], {}, [], "new"]],)
    yield ([["/", {}, [], "old"]] + [["/", {}, [], "new"]] * 1100,)
    yield (visits(["a"], [{"a": text} for text in EXTREME * 2 if text]),)
    yield ([[f"/{text}", {}, [], f"v{n}"] for n, text in enumerate(EXTREME * 2)],)
    alike = ["-", "--", "a", "a-", "a-b", "ab", "0", "00", "7", "07", "z" * 2999, "z" * 3000]
    yield (visits(alike, [{name: "x"} for name in alike * 2]),)
    full = dict.fromkeys(same, "k" * 230)  # together the values pass 2**16 characters
    yield (visits([*full, "z"], [full | {"z": text} for text in long]),)
