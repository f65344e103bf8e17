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
