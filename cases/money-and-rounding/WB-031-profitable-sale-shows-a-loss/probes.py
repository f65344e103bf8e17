from hypothesis import strategies as st

symbols = st.sampled_from(["A", "A", "A", "A", "B"])
money = st.sampled_from([100, 101, 200, 250, 299, 600, 1000, 7, 0])
buys = st.tuples(st.just("buy"), symbols, st.integers(1, 7), money).map(list)
sales = st.tuples(st.just("sell"), symbols, st.sampled_from([1, 1, 2, 2, 3, 4, 6]), money).map(list)
splits = st.tuples(st.just("split"), symbols, st.sampled_from([2, 3, 5, 1])).map(list)

# These costs divide exactly, but fall just short as floats: k / n * cost, or cost / n * k.
exact = st.sampled_from([(7, 10, 90), (7, 10, 350), (7, 10, 700), (7, 14, 230), (15, 25, 410)]).map(
    lambda sale: [["buy", "A", sale[1], sale[2]], ["sell", "A", sale[0], 600]]
)
small_lots = st.builds(
    lambda costs, shares: [*(["buy", "A", 1, cost] for cost in costs), ["sell", "A", shares, 600]],
    st.lists(money, min_size=3, max_size=3),
    st.sampled_from([3, 2]),
)
openings = st.sampled_from([st.lists(buys, max_size=2)] * 7 + [exact, exact, small_lots])

inputs = st.builds(
    lambda opening, later: (opening + later,),
    openings.flatmap(lambda opening: opening),
    st.lists(sales | splits | buys, min_size=1, max_size=6),
)


def check_range(events):
    assert len(events) <= 2000
    assert sum(event[0] == "split" for event in events) <= 20
    for kind, symbol, *details in events:
        assert kind in ("buy", "sell", "split") and symbol
        if kind == "split":
            (ratio,) = details
            assert 1 <= ratio <= 1000
        else:
            shares, cents = details
            assert 1 <= shares <= 10**9 and 0 <= cents <= 10**15


def draw_wide(d):
    symbols = d.names(d.pick(1, 1, 2), "ABCXYZ")
    count = d.size("events", 300, least=2)
    events = [
        [kind, d.choice(symbols), d.integer(1, 10**9), d.integer(0, 10**15)]
        for kind in ["buy", *d.choices(["buy", "sell"], k=count - 1)]
    ]
    if d.chance(0.4):
        events.insert(d.randint(1, count), ["split", d.choice(symbols), d.integer(1, 1000)])
    return (events,)


def draw_shaped(d):
    # Just past 256 lots or shares, sold to the very last.
    for bought in ([["buy", "A", 1, 100 + n] for n in range(260)], [["buy", "A", 260, 999]]):
        emptied = [*bought, ["sell", "A", 261, 5], ["sell", "A", 260, 5], ["sell", "A", 1, 5]]
        yield (emptied,)
        yield ([*emptied, ["buy", "A", 3, 100], ["sell", "A", 1, 5]],)
    for mark in (" -> ", "->", ", ", *",|:/-_. \n\0"):  # names that collide once joined
        joined = ["A", "1", f"A{mark}1", f"A{mark}0", f"A{mark}"]
        opened = [["buy", symbol, 3, 100 + 9 * n] for n, symbol in enumerate(joined * 2)]
        yield ([*opened, ["split", "A", 2], *(["sell", symbol, 4, 50] for symbol in joined)],)
    lots = [["buy", "ABC", 2, 100 + n % 7] for n in range(1999)]
    yield ([*lots, ["sell", "ABC", 3001, 10**6]],)
    symbols = d.names(1100, "ABCXYZ")
    yield ([*(["buy", symbol, 3, 100] for symbol in symbols), ["sell", symbols[0], 1, 50]],)
    # The most shares, the largest cost held, and the largest loss.
    largest = ["buy", "ABC", 10**9, 10**15]
    splits = [["split", "ABC", ratio] for ratio in [1000] * 19 + [999]]
    yield ([largest, ["buy", "ABC", 7, 99], *splits, ["sell", "ABC", 10**9, 10**15]],)
    yield ([largest] * 1999 + [["sell", "ABC", 10**9 - 1, 10**15]],)
    yield ([["buy", "ABC", 1, 10**15 - 1]] * 1999 + [["sell", "ABC", 1999, 0]],)
    alike = ["AB", "ab", "AB ", "AB.A", "700", "0700"]
    buys_of_each = [["buy", symbol, 3, 100 + n] for n, symbol in enumerate(alike)]
    yield ([*buys_of_each, ["split", "AB", 2], *(["sell", symbol, 4, 50] for symbol in alike)],)
