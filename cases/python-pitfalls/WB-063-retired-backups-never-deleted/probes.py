from hypothesis import strategies as st

DATABASES = ["web", "crm", "hr"]
backups = st.sampled_from([(name, day) for name in DATABASES for day in (0, 1, 2, 9, 10)])
rules = st.sampled_from([(name, keep) for name in DATABASES for keep in range(6)])

inputs = st.tuples(
    st.lists(backups, max_size=9).map(lambda pairs: [list(pair) for pair in dict.fromkeys(pairs)]),
    st.lists(rules, max_size=4).map(dict),
)


def check_range(backups, policy):
    assert len(backups) <= 3000 and len(policy) <= 3000
    assert all(1 <= len(name) <= 300 and abs(day) <= 10**18 for name, day in backups)
    assert all(1 <= len(name) <= 300 and 0 <= keep <= 10**18 for name, keep in policy.items())
    assert len(set(map(tuple, backups))) == len(backups), "the backups must be distinct"


def draw_wide(d):
    alike = d.pick(
        ["db9", "db10", "db09", "db1"],
        ["crm", "CRM", "Web", "crm "],
        ["a", "a-b", "a:1", "a b", "a_b"],
        ["7", "007", "10", "é", "z"],
        ["n" * 299 + end for end in "abc"],
    )
    names = d.sample(d.pick(alike, d.names(3)), d.randint(1, 3))
    backups, policy = [], {}
    for name in names:
        days = d.ids(d.size("backups", 2990), d.pick(0, -(10**18)), 10**18)
        backups += [[name, day] for day in days]
        if len(days) > 6 or d.chance(0.85):
            most = max(len(days) + d.pick(-2, -1, -1, 0, 1), 0)
            policy[name] = d.pick(0, 1, 2, most, most, d.integer(0, 10**18))
    if len(backups) < 100:
        d.shuffle(backups)
    return backups, policy


def draw_shaped(d):
    for keep in (259, 260, 261, 270):  # just past 256 kept, beside another database
        yield [[name, n] for name in ("a", "b") for n in range(270)], {"a": keep, "b": 260}
    for mark in (" -> ", "->", ", ", *",|:/-_. \n\0"):  # names that collide once joined
        joined = ["a", "1", f"a{mark}", f"a{mark}1", f"1{mark}a"]
        yield [[name, n] for name in joined for n in (1, -1, 11)], dict.fromkeys(joined[::2], 1)
    days = [["crm", day] for day in range(3000)]
    for keep in ({"crm": 0}, {"crm": 2999}, {"web": 0}):
        yield days[::-1], keep
    for keep in (1, 299, 300, 301, 599):
        yield days[:300], {"crm": keep}
    names = [f"db{n:04}" for n in range(3000)]
    yield [[name, 1] for name in names[::1499] + names[-1:]], dict.fromkeys(names, 0)
    yield [[name, 2] for name in names[:-1]] + [[names[0], 1]], {names[0]: 1, names[-2]: 0}
    yield [[name, 1] for name in names[:300]], dict.fromkeys(names[:300], 0)
    for edge in (10**18 - 2, -(10**18), 2**53):
        for order in ((2, 0, 1), (1, 2, 0)):
            yield [["crm", edge + step] for step in order], {"crm": 1}
    # The lowest and highest characters, with days as far apart as they can be.
    ends = ["\0", "\0\0", "\uffff", "\U00010000", "\U0010ffff", "\U0010ffff" * 299]
    names = ["a", *ends, *("a" + end for end in ends)]
    far = [[name, day] for name in names[::-1] for day in (10**18, -(10**18), 1 - 10**18)]
    for keep in (0, 1, 2):
        yield far, dict.fromkeys(names, keep)
    yield far, {"a": 1}
    for keep in (2**16, 2**31, 2**32 + 1, 10**18):
        yield far, dict.fromkeys(names, keep) | {"a": 0}
    yield days, {"crm": 3000}
