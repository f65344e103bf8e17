import re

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


def check_range(answer, names):
    assert len(answer) <= 50_000 and re.fullmatch(r"[ -~\n]*", answer)
    rest, markers = re.subn(r"\[(0|[1-9][0-9]{0,19})\]", "", answer)
    assert markers <= 1200
    assert "[" not in rest and "]" not in rest, "brackets may appear only in markers"
    assert len(names) <= 3000 and all(len(name) <= 200 for name in names)


LOOKALIKES = [
    ["7", "07", "007", "10", "9", "7.0", "-7", "0"],
    ["", " ", "a", "a ", " a", "A", "a b", "None"],
    ["é", "e\u0301", "É", "f", "ß", "ss", "\uff5e", "\U0001f600"],
    ["doc", "doc:1", "doc-1", "doc/1", "doc1", "doc|1", "doc,1", "doc10", "doc2", "doc01"],
    [str(10**17 + n) for n in range(-3, 5)],
    ["x" * 199 + letter for letter in "hgfedcba"],
]


def draw_ids(d, count):
    if count <= 8 and d.chance(0.4):
        return d.sample(d.choice(LOOKALIKES), count)
    stem = "x" * d.pick(0, 0, 0, 0, 16, 188) if count <= 70 else ""
    return [stem + name for name in d.names(count, d.pick("abcdefgh", "0123456789", "aAbB"))]


def draw_wide(d):
    count = d.size("sources", 300, least=1)
    names = draw_ids(d, count)
    names += d.choices(names, k=2)
    prose = ["", "", " ", "  ", "\n", " Hot", " 007", "\\1", "%s", "{}", "{0}", " .", "-1", "`^'\""]
    prose += [shape.replace("n", str(d.randint(0, 2))) for shape in STAND_INS]
    answer = ""
    for _ in range(d.size("markers", 300, least=2)):
        known = d.randint(1, len(names))
        unknown = d.pick(len(names) + 1, d.integer(0, 10**20 - 1), known + 2 ** d.pick(8, 32, 64))
        answer += f"{d.pick('', d.choice(prose))}[{d.pick(known, known, known, unknown)}]"
    return answer + d.choice(prose), names


STAND_INS = ["<<n>>", "{{n}}", "@@n@@", "__n__", "#n#", "~n~", "|n|", "$n$", "%n%", "<n>", "^n^"]


def draw_shaped(d):
    yield "Hot[260][261][259][260]", [f"p{n}" for n in range(260)]
    joints = [" -> ", "->", ", ", *",|:/-_. \n\0"]  # names that hold each other, joined
    joined = ["a", "b", *(f"a{joint}b" for joint in joints), *(f"b{joint}a" for joint in joints)]
    for order in (joined, joined[::-1]):
        yield "".join(f"[{n + 1}]" for n in range(len(order))), order
    names = [f"p{n}" for n in range(3000)]
    yield "".join(f"[{n}]" for n in [*range(1199, 0, -1), 1199]), names  # the first returns last
    yield "Hot[3000][3001][1000][2999][1]", [*names[:-1], "p0"]
    yield "[2]" * 1199 + "x" * 46_400 + "[1]", ["faq", "wiki"]
    yield f"Hot[{'9' * 20}] dry[2]", ["faq", "wiki"]
    yield "".join(map(chr, [*range(32, 91), 92, *range(94, 127)])) + "\n[2][1]", ["[1]", "\\1"]
    for group in LOOKALIKES:
        yield "".join(f"[{n}]" for n in range(len(group), 0, -1)), group
    for shape in STAND_INS:
        yield shape.replace("n", "0") + "[2]" + shape.replace("n", "1") + "[1]", ["faq", "wiki"]
    top = "\U0010ffff"
    extreme = [
        stem + end for stem in ("", "a") for end in ("", "\0", "\0\0", "\uffff", top, top * 2)
    ]
    extreme += [top * 200, top * 199 + "a", "\0" * 200, "\uff5e", "\U00010000", "\x7f", "\n", "a\n"]
    yield "".join(f"[{n}]" for n in [*range(len(extreme), 0, -1), 1, 2]), extreme
    yield "".join(f"[{n}]" for n in range(3000, 1800, -1)), names  # the most references
    yield "~" * 40 + "[2]" + "~" * 40 + "\n\n[0]\n[1]  \n", ["faq", "wiki"]
