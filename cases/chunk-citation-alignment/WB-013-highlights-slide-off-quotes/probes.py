import re

from hypothesis import strategies as st

# Each word as it is printed, and as it is quoted.
WORDS = [
    ("tax", "tax"),
    ("Tax", "tax"),
    ("is", "IS"),
    ("a", "a"),
    ("re-\nfund", "refund"),
    ("re-\nfund", "re"),
    ("re-[3]\nfund", "fund"),
    ("co-op", "co-op"),
    ("co-op", "coop"),
    ("is[24]", " is[2] "),
    ("re-[3]\nfund", "refund"),
    ("re-\nfund", "re-\nfund"),
    ("(a)", "(a)"),
    ("pre- \nor", "pre- or"),
]
GAPS = [" ", " ", "  ", "\n", " \n  ", "[1] ", " [12] ", "-\n", "", "-\n ", " -\n", "\n\n", "-\n\n"]
pieces = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS))
strays = st.sampled_from(["tax", "a", "fee", "", " ", "[1]", " is\n", "re-\nfund", "tax[2]  is"])


@st.composite
def documents(draw):
    parts = draw(st.lists(pieces, max_size=6))
    margin = draw(st.sampled_from(["", "", "  ", "[1]"]))
    source = margin + "".join(printed + gap for (printed, _), gap in parts)
    words = [quoted for (_, quoted), _ in parts]
    quotes = []
    for index in range(len(words)):
        length = draw(st.sampled_from([1, 1, 0, 0, 2]))
        if length:
            quotes.append(" ".join(words[index : index + length]))
    if draw(st.booleans()):
        quotes.insert(draw(st.integers(0, len(quotes))), draw(strays))
    return source, quotes


inputs = documents()


def check_range(source, quotes):
    assert len(quotes) <= 1200
    for text in [source, *quotes]:
        assert len(text) <= 30_000 and re.fullmatch(r"[ -~\n]*", text)
        rest = re.sub(r"\[[0-9]{1,30}\]", "", text)
        assert "[" not in rest and "]" not in rest, "brackets may appear only in footnote marks"


def draw_wide(d):
    odd = ["007", "7", "2024", "1,000", "a.c", "abc", "(1)", "{2}", "a*", "$5", "\\d", "x_y", "--"]
    pool = d.sample([*odd, "it's", "QUIZ", "~", "#", "|", "@", "^`", "?"], 3)

    def gap():
        mark = f"[{d.digits(d.pick(2, 4, 6, 30))}]"
        blank = "".join(d.choices(" \n", k=d.pick(1, 2, 3, 9)))
        return d.pick(" ", blank, mark + " ", f" {mark}{blank}", mark * 2, f"-{mark}\n", "-\n")

    parts = [d.choice(pool) + gap() for _ in range(d.size("words", 70, least=2))]
    quotes, at = [], 0
    while at < len(parts):
        length = d.pick(1, 2, 3, 4)
        quote = "".join(parts[at : at + length]).swapcase()
        plain = " ".join(re.sub(r"\[\d+\]", "", quote).replace("-\n", "").split())
        quotes.append(d.pick(plain, plain, quote, d.choice(pool)))
        at += length
    return d.pick("", gap()) + "".join(parts), quotes


def draw_shaped(d):
    for ending in ("", " ", "-", "-\n", "[1]"):  # a quote of 260 that ends the source
        yield "a" * 259 + "b" + ending, ["a" * 259 + "b", "b", "-"]
        yield "a" * 259 + "b" + ending, ["ab" + ending, "a"]
    spaced = "tax" + "[1]" * 1100 + "-\n" * 1100 + " \n" * 2100 + "is"
    yield spaced + " due", ["tax is", "due"]
    yield "a tax is due", [spaced]
    yield "a  " * 1200, ["a"] * 1200
    yield "a" * 29_992 + "b[1] tax", ["a" * 5000 + "c", "a", "tax", "a"]
    yield "ab" * 2500 + "  c", ["ab" * 2499 + " c"]
    letters = "".join(map(chr, [*range(33, 91), 92, *range(94, 127)]))
    yield "[1]".join(letters), list(letters.swapcase())
    yield letters, ["{", "@", "|", "^", "~", "`"]
    for digits in range(1, 31):
        yield f"a[{'9' * digits}] b[{'0' * digits}]c", ["a bc"]
    yield "a" + " " * 29_998 + "~", ["A\n~", "~"]
    yield "a[0]b[00]c[007] ~~~[1]~ !!-\n!", [f"A[{'0' * 30}]B[01]C", "~~", "~~", "~", "!!!"]
