from hypothesis import strategies as st

codes = st.sampled_from(["A1", "B2", "C3", "D4", "E5", "F6", "a1", "b2", "g7", "A12"])
customers = st.lists(st.sampled_from(["jo", "al", "bo", "cy"]), max_size=3)

inputs = st.tuples(
    st.lists(codes, max_size=8),
    st.lists(codes, max_size=2),
    st.lists(customers, max_size=4),
)


def check_range(codes, revoked, campaigns):
    assert max(map(len, [codes, revoked, campaigns, *campaigns])) <= 3000
    assert all(1 <= len(code) <= 300 and code.isascii() for code in codes + revoked)
    assert all(1 <= len(name) <= 300 for names in campaigns for name in names)


def draw_wide(d):
    number = d.integer(10**16, 10**20)
    pool = d.pick(
        ["7", "07", "007", "7.0", "70", "0", "00"],
        [str(number + step) for step in range(5)],
        ["ab-12", "AB12", "ab 12", " ab12", "ab12 ", "Ab_12", "ab12\n"],
        ["o0", "00", "1e3", "1000", "none", "a[", "a{", "-1"],
        ["x" * 299 + end for end in "abAc"],
        d.names(6, "abAB01"),
    )
    people = d.pick(
        ["jo", "Jo", "JO", "jo ", "None"],
        ["7", "007", "zoë", "zoe\u0308", "zoe"],
        ["n" * 299 + end for end in "abc"],
        d.names(4),
    )
    count = d.size("customers", 300)
    codes = d.choices(pool, k=d.randint(1, 7))
    revoked = [code.swapcase() for code in d.choices(pool, k=d.pick(0, 1, 1, 2))]
    campaigns = [d.choices(people, k=d.randint(0, 4)) for _ in range(d.randint(1, 3))]
    if count > 6:
        codes += [f"v{n}" for n in range(count + 9)]
        campaigns.insert(0, d.names(count))
    return codes, revoked, campaigns


def draw_shaped(d):
    for mark in (" -> ", "->", ", ", *",|:/-_. \n\0"):  # names that collide once joined
        joined = [f"a{mark}b", "a", "b", f"b{mark}a", f"0{mark}a", f"1{mark}a"]
        for revoked in ([], joined[:1], joined[1:3]):
            yield joined, revoked, [joined[:3], joined[::-1]]
    codes = [f"v{n}" for n in range(3000)]
    names = [f"c{n}" for n in range(3000)]
    few = [["jo"], ["al", "bo"]]
    yield [*codes[:2998], "V0", "last"], [], [names[:2997], ["jo", "al", "bo"]]
    yield codes, [], [[*names[:2998], "c0", "jo"], ["al", "bo"]]
    yield codes, [], [["jo"]] * 3000
    yield codes, codes[:2998], few
    yield ["v2999", "v0", "v1500", "a1"], codes, few
    yield ["a1"] * 2999 + ["b2"], [], few
    yield ["a1", "b2"], [], [[]] * 2998 + few
    yield ["a1", "b2"], [], [["jo"] * 2999 + ["al"]]
    yield ["a1"], [], [names]
    for count in (299, 300, 301):  # the stock runs out at the end of a campaign, or next to it
        yield codes[:count], [], [names[:300], ["jo", "al"]]
    yield codes, [], [names, ["jo"]]
    yield codes, codes[::-1], few
    # The lowest and highest characters, and those on either side of the letters.
    ends = ["\0", "\0\0", "\x7f", "\x7f" * 299, "@", "`", "[", "{", "_", " ", "z"]
    odd = ["a", *ends, *("a" + end for end in ends)]
    people = [*odd, "\U0010ffff", "a\U0010ffff", "\U0010ffff" * 300]
    for revoked in ([], ["A"], odd[1::2], odd[2::2]):
        yield odd, revoked, [people]
