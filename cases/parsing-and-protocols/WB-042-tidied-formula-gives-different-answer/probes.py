import re

from hypothesis import strategies as st

leaves = st.sampled_from(["a", "b", "c", "2", "10", "tax"])
operators = st.sampled_from(["+", "-", "*", "/", "^", "^", " - ", " * "])
wrappers = st.sampled_from(
    ["{}"] * 4 + ["({})"] * 5 + ["(( {} ))", "abs({})", "max({},0)", "min (1, x,{})"]
)


@st.composite
def formulas(draw, operands):
    if operands == 1:
        return draw(leaves)
    left = draw(st.integers(1, operands - 1))
    text = draw(formulas(left)) + draw(operators) + draw(formulas(operands - left))
    return draw(wrappers).format(text)


sized = st.sampled_from([2, 3, 3, 4, 4, 5]).flatmap(formulas)

# Every pair of operators, in each of the three ways to bracket it.
pairs = st.builds(
    str.format,
    st.sampled_from(["{0}{1}b{2}c", "({0}{1}b){2}c", "{0}{1}(b{2}c)"]),
    st.sampled_from(["a", "10", "tax"]),
    st.sampled_from("+-*/^"),
    st.sampled_from("+-*/^"),
)

inputs = st.tuples(sized | pairs | st.builds(str.format, wrappers, leaves))


WORDS = "if in or not is lambda e x inf nan a aa max price".split()


def check_range(formula):
    assert len(formula) <= 10_000 and formula == formula.strip()
    assert sum(map(formula.count, "+-*/^")) <= 300
    in_call, before = [], "operator"
    for token in re.findall("[a-z]+|[0-9]+|[^ ]", formula):
        after_operand = before in ("name", "value")
        if token == "(":
            assert before != "value" and len(in_call) < 100
            in_call.append(before == "name")
            before = "operator"
        elif token == ")":
            assert after_operand and in_call, "the formula must be well formed"
            in_call.pop()
            before = "value"
        elif token in ("+", "-", "*", "/", "^", ","):
            assert after_operand and (token != "," or in_call[-1])
            before = "operator"
        else:
            assert not after_operand and re.fullmatch("[a-z]{1,300}|[0-9]{1,300}", token)
            before = "name" if token.isalpha() else "value"
    assert before != "operator" and not in_call, "the formula must be well formed"


def draw_formula(d, operands, leaves):
    if operands == 1:
        return d.choice(leaves)
    left, gap = d.randint(1, operands - 1), d.pick("", "", " ", "   ")
    a, b = draw_formula(d, left, leaves), draw_formula(d, operands - left, leaves)
    if d.chance(0.15):
        return f"{d.choice(WORDS)}{gap}({a}{gap},{gap}{b})"
    return d.pick("{}", "{}", "({})", "({})", "( ({}))").format(a + gap + d.choice("+-*/^") + b)


def draw_wide(d):
    leaves = [d.choice(WORDS), d.digits(4), d.digits(25), "0"]
    return (draw_formula(d, d.size("operands", 70, least=1), d.sample(leaves, d.randint(1, 4))),)


def draw_shaped(d):
    for end in ("10", "tax", "(b)", "f(b)"):  # each kind of last token, after 260 others
        yield ("a-" * 130 + end,)
    for operator in "-/^":
        yield (operator.join("ab" * 150 + "c"),)
        yield (f"a{operator}(" * 100 + f"b{operator}c" + ")" * 100,)
        yield ("(" * 100 + "a" + f"{operator}b)" * 100 + f"{operator}c",)
    yield ("(" * 100 + "a+b" + ")" * 100 + "*c",)
    yield ("f(" * 99 + "(a-b)-(c-d)" + ")" * 99,)
    yield ("sum(" + "a," * 2100 + "(b-c)-(d-e))",)
    yield ("sum(" + "(a)," * 1100 + "b)",)
    yield ("-".join(["(a-b)"] * 150),)
    yield ("a-" + " " * 9993 + "(b-c)",)
    yield (f"{'n' * 299}a({'9' * 300}-({'0' * 300}-{'n' * 299}b))",)
    for operator in "-^":  # the longest chain inside the deepest brackets
        yield ("f(" * 100 + operator.join("z" * 301) + ")" * 100,)
    yield (f"{'z' * 300}(007,(00))^(010^00)/(08*09)-({'a' * 300})",)
