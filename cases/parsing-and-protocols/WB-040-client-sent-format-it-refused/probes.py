import re

from hypothesis import strategies as st

TYPES = ["text/html", "text/csv", "image/png", "image/gif"]
WEIGHTS = ["", "", ";q=0", ";q=0.0", ";q=0.001", ";q=0.5", " ; q=0.50", ";Q=0.9", ";q=1"]
WEIGHTS += [";q=0.002", ";q=0.999"]
# Each of these begins like another type or family.
SIMILAR = ["text/csv-schema", "image/gif2", "textile/plain"]

ranges = st.dictionaries(
    st.sampled_from(["*/*", "text/*", "Image/*", *TYPES]),
    st.sampled_from(WEIGHTS),
    min_size=1,
    max_size=4,
)
headers = st.builds(
    lambda weights, comma: comma.join(pattern + weight for pattern, weight in weights.items()),
    ranges,
    st.sampled_from([", ", ",", " , "]),
)
offers = st.lists(
    st.sampled_from([*TYPES, "text/CSV", "font/woff", *SIMILAR]), max_size=4, unique_by=str.lower
)

# Both wildcards, in either order, over offers that are not all in lower case.
wildcards = st.builds(
    lambda broad, narrow, step: ", ".join([f"*/*{broad}", f"image/*{narrow}"][::step]),
    st.sampled_from(["", ";q=0", ";q=0.2", ";q=0.8"]),
    st.sampled_from(["", ";q=0", ";q=0.2", ";q=0.8"]),
    st.sampled_from([1, -1]),
)
pairs = st.sampled_from(
    [
        [image, "text/html"][::step]
        for image in ("image/png", "Image/PNG", "imagery/map")
        for step in (1, -1)
    ]
)

inputs = st.tuples(headers, offers) | st.tuples(wildcards, pairs)


NAME = "[a-z0-9+._-]{1,127}"
ALIKE = ["application/" + end for end in "json ld+json json-seq vnd.a.b vnd.a-b vnd.a_b".split()]
ALIKE += ["audio/3gpp", "audio/3gpp2", "audio/q", "x-q/q0.5", "x.q/json", "application/xml+json"]


def check_range(accept, offers):
    items = re.split(" *, *", accept.lower())
    assert len(items) <= 2000 and len(offers) <= 2000 and "".join([accept, *offers]).isascii()
    form = re.compile(rf"(\*/\*|{NAME}/(\*|{NAME}))( *; *q=(0(\.[0-9]{{1,3}})?|1(\.0{{1,3}})?))?")
    assert all(map(form.fullmatch, items))
    patterns = {item.partition(";")[0].strip() for item in items}
    assert len(patterns) == len(items), "the ranges must be distinct"
    assert all(re.fullmatch(f"{NAME}/{NAME}", offer.lower()) for offer in offers)
    assert len(set(map(str.lower, offers))) == len(offers), "the offers must be distinct"


def draw_wide(d):
    count = d.size("types", 70, least=2)
    types = d.sample(ALIKE, count) if count <= 6 else [f"text/{name}" for name in d.names(count)]
    patterns = ["*/*", *dict.fromkeys(name.partition("/")[0] + "/*" for name in types), *types]
    level, items = d.pick(0, 999, d.randrange(1000), d.randrange(1000)), []
    for pattern in d.sample(patterns, d.randint(2, len(patterns))):
        weight = d.pick(level, level, level + 1, level + 1, 0, 1000, d.randrange(0, 1000, 10))
        full = f"{weight // 1000}.{weight % 1000:03}"
        weight = d.pick(full, full.rstrip("0").rstrip("."))
        semicolon = d.pick(";", ";", "; ", " ;", "  ;   ")
        item = pattern + d.pick("", *[f"{semicolon}q={weight}"] * 5)
        items.append(d.pick(item, item, item.upper()))
    offers = [d.pick(name, name, name.upper(), name.title()) for name in types]
    return d.pick(",", ", ", "   ,  ").join(items), offers


def draw_shaped(d):
    few = [f"text/t{n}" for n in range(260)]
    yield ",".join(f"{name};q=0" for name in few), few
    yield ",".join(f"{name};q=0.5" for name in few[:-1]) + ",*/*;q=0.6", few
    for mark in ("", *"+-._"):  # two types that are one if their halves are joined
        one, other = f"a{mark}b/c", f"a/b{mark}c"
        yield f"{one};q=0.5,{other};q=0.4", [other, one]
    types = [f"text/t{n}" for n in range(2000)]
    yield "text/*;q=0.5, text/t1999;q=0.501", types
    yield "*/*;q=0.5, text/t0;q=0", types
    refused = [f"{name};q=0" for name in types[:1999]]
    yield ",".join(["*/*", *refused]), ["text/t0", "text/t1998", "text/t1999"]
    yield ",".join([*refused, "*/*"]), ["text/t0", "text/t1999"]
    yield ",".join(types[::-1]), ["text/t0", "text/t1999"]
    long = "x" * 127 + "/" + "y" * 126
    yield f"{long}a;q=0, {'x' * 127}/*;q=0.5", [long + "a", "x" * 126 + "z/a", long + "b"]
    yield f"*/*{' ' * 300},text/csv{' ' * 300};{' ' * 300}q=0", ["text/csv", "text/html"]
    for low in (*range(0, 1000, 70), 9, 56, 57, 99, 255, 289, 569, 579, 998):
        yield f"a/a;q=0.{low:03},a/b;q=0.{low + 1:03}", ["a/a", "a/b"]
    for weight in "0 0.0 0.00 0.000 0.005 0.05 0.050 0.5 0.50 0.500 1.0 1.00 1.000".split():
        for rival in ("0.05", "1"):
            yield f"a/*;q={weight},*/*;q={rival}", ["a/a", "b/b"]
            yield f"a/a;q={rival},*/*;q={weight}", ["a/a", "b/b"]
    for letter in "+-._09zZ":
        name = letter * 127
        yield f"a/*;q=0.5,{name}/*;q=0.4", [f"{name}/a", f"a{letter}/a", f"a/{name}"]
        yield f"{name}/*,{name}/{letter};q=0", [f"{name}/{letter}", f"{name}/{name}"]
