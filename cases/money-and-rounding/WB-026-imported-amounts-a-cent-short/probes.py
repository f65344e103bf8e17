import re

from hypothesis import strategies as st


def cell(dollars, decimals, form):
    return form.format(dollars + decimals)


dollars = st.sampled_from(
    [*map(str, range(20)), "64", "128", "1024", "1,024", "8,300", "1,234,567", "999,999,999"]
)
cents = st.sampled_from(["00", "01", "07", "12", "14", "28", "29", "50", "57", "99"])
beyond = st.sampled_from(["", "", "5", "5", "50", "4", "49", "51", "9", "01"])
decimals = st.builds(".{}{}".format, cents, beyond) | st.sampled_from(["", ".0", ".1", ".5", ".7"])
cells = st.builds(cell, dollars, decimals, st.sampled_from(["{}"] * 5 + ["({})"] * 3 + [""]))

# At this size a float's error outgrows the small nudge that rescues everyday halves.
large = st.builds(
    cell,
    st.sampled_from(["300,000,000", "600,000,000", "650,000,000"]),
    st.sampled_from(
        [f".{cent:02}5" for cent in range(100) if (6e8 + (cent + 0.5) / 100) * 100 % 1 < 0.5]
    ),
    st.sampled_from(["{}", "({})"]),
)

inputs = st.tuples(st.lists(cells, max_size=4) | st.lists(large, min_size=1, max_size=1))


def check_range(cells):
    amount = r"(0{0,3}[0-9]{1,9}|[1-9][0-9]{0,2}(,[0-9]{3}){1,2})(\.[0-9]{1,4})?"
    assert type(cells) is list and len(cells) <= 3000
    assert all(re.fullmatch(rf"|{amount}|\({amount}\)", cell) for cell in cells)


def draw_cell(d):
    dollars = d.integer(0, 10**9 - 1)
    whole = d.pick(f"{dollars}", f"{dollars:,}", f"{dollars:,}", f"{dollars:012}", d.digits(4))
    decimals = d.pick("", f".{d.digits(4)}", f".{d.digits(2, 2)}{d.pick('5', '50', '49')}")
    return d.pick("{}", "{}", "({})").format(whole + decimals)


def draw_wide(d):
    kinds = ["", *(draw_cell(d) for _ in range(6))]
    return (d.choices(kinds, k=d.size("cells", 3000)),)
