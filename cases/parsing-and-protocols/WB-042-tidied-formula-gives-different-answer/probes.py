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
