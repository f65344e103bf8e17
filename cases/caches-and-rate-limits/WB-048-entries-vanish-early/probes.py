import re

from hypothesis import strategies as st

keys = st.sampled_from("abcd")
ttls = st.integers(1, 6)
arguments = {
    "put": (keys, st.sampled_from([1, 1, 1, 2, 2, 3, 5]), ttls),
    "touch": (keys, ttls),
    "delete": (keys,),
    "wait": (st.integers(1, 3),),
    "keys": (),
}
forms = {name: st.tuples(st.just(name), *args).map(list) for name, args in arguments.items()}
op = st.sampled_from(["put"] * 5 + ["touch", "touch", "wait", "wait", "delete", "keys"]).flatmap(
    forms.get
)


@st.composite
def runs(draw):
    budget = draw(st.integers(1, 5))
    warm = draw(st.sampled_from([0, budget, budget]))
    ops = [["put", key, 1, draw(ttls)] for key in "ecadb"[:warm]]
    watched = draw(st.booleans())
    for drawn in draw(st.lists(op, max_size=4) | st.lists(op, min_size=4, max_size=8)):
        ops.append(drawn)
        if watched and drawn[0] in ("put", "wait"):
            ops.append(["keys"])
    return budget, ops if ops[-1:] == [["keys"]] else [*ops, ["keys"]]


@st.composite
def renewals(draw):
    """A full cache in which deadlines move, watched while time passes or new entries arrive."""
    held = "dbeac"[: draw(st.integers(3, 5))]
    ops = [["put", key, draw(st.integers(1, 2)), draw(st.integers(2, 7))] for key in held]
    budget = sum(size for _, _, size, _ in ops)
    ops.append(["wait", 1])
    for key in draw(st.lists(st.sampled_from(held), min_size=1, max_size=2)):
        ops.append(["touch", key, draw(ttls)])
    for key in "fgh":
        ops += [draw(st.sampled_from([["wait", 1], ["wait", 2], ["put", key, 2, 9]])), ["keys"]]
    return budget, ops


inputs = st.sampled_from([runs(), runs(), renewals()]).flatmap(lambda kind: kind)


def check_range(budget, ops):
    assert 1 <= budget <= 10**19 and len(ops) <= 2500
    for name, *given in ops:
        assert len(given) == {"put": 3, "touch": 2, "delete": 1, "wait": 1, "keys": 0}[name]
        if name in ("put", "touch", "delete"):
            assert re.fullmatch("[a-z]{1,300}", given.pop(0))
        assert all(1 <= number <= 10**19 for number in given)


def draw_wide(d):
    """A small probe in larger units, with its ties kept or missed by one, after other traffic."""
    budget, small = d.small()
    unit, tick = (d.pick(1, d.integer(2, 10**18), d.integer(2, 10**18)) for _ in range(2))
    stem = d.pick("", "", "", "k" * 288)
    words = dict(zip("abcdefgh", (stem + word for word in d.names(8, "abz")), strict=True))
    nudges = d.pick([0], [0, 0, 1, -1])

    def scaled(number, by):
        return max(1, min(number * by + d.choice(nudges), 10**19))

    made = [["wait", d.integer(1, 10**19)]] * d.pick(0, 1)
    for _ in range(d.size("earlier puts", 33) // 4 * 4):
        made.append(["put", words[d.choice("abcde")], unit, scaled(d.randint(1, 9), tick)])
    for name, *given in small:
        if name == "put":
            given[1] = scaled(given[1], unit)
        if name in ("put", "touch", "wait"):
            given[-1] = scaled(given[-1], tick)
        made.append([name, *(words.get(value, value) for value in given)])
    return scaled(budget, unit), made


def draw_shaped(d):
    filled = [["put", key, 1, 260] for key in d.names(260)]  # a budget just past 256, met exactly
    yield 260, [*filled, ["keys"], ["put", "a", 1, 261], ["keys"], ["wait", 260], ["keys"]]
    yield 260, [*filled, ["put", "a", 261, 9], ["keys"], ["put", "a", 260, 9], ["keys"]]
    for ttl in (3, 60, 1000, 86_400) * 10:  # a deadline reached exactly, on a large clock
        stored = [["wait", d.randrange(1, 10 ** d.randint(6, 18))], ["put", "a", 1, ttl]]
        yield 1, [*stored, ["wait", ttl - 1], ["keys"], ["wait", 1], ["keys"]]
    many = d.names(2496)
    full = [["put", key, 1, 9] for key in many]
    yield 2496, [*full, ["put", "a", 2493, 5], ["keys"]]  # one put evicts nearly all
    yield 2496, [*full[:2100], ["keys"], ["touch", many[0], 10], ["wait", 9], ["keys"]]
    renewed = [["put", "a", 1, 1], ["put", "b", 1, 4000]]
    renewed += [["touch", "a", ttl] for ttl in [*range(2, 2493), 5000]]
    yield 2, [*renewed, ["put", "c", 1, 1], ["keys"], ["wait", 5000], ["keys"]]
    late = [["wait", 10**19]] * 11 + [["put", "a", 10**19 - 1, 10**19], ["put", "b", 1, 10**19 - 1]]
    yield 10**19, [*late, ["keys"], ["put", "c", 1, 1], ["keys"]]
    # The clock as far on as it can go, where the entry to evict is neither the first nor the last.
    latest = [["wait", 10**19]] * 2490
    latest += [["put", key, 1, 10**19 - (key == "b")] for key in "abc"]
    latest += [["put", "d", 1, 10**19 - 1], ["keys"], ["wait", 10**19 - 1], ["keys"]]
    yield 3, [*latest, ["wait", 1], ["keys"]]
    yield 10**19, [*(["put", key, 10**19, 10**19] for key in many[:300]), ["keys"]]
    for tied in (
        ["z" * 300, "z" * 298, "z" * 299],
        ["a" * 300, "a" * 298, "a" * 299],
        ["b", "a" + "z" * 299, "az", "ba", "aa", "a", "z"],
    ):
        made = [["put", key, 1, 5] for key in tied]
        for key in "mnopqrs"[: len(tied)]:
            made += [["put", key, 1, 9], ["keys"]]
        yield len(tied), made
