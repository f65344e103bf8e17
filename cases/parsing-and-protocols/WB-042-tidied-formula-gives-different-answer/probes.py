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

inputs = st.tuples(sized | st.builds(str.format, wrappers, leaves))
