from hypothesis import strategies as st

symbols = st.sampled_from(["A", "A", "A", "A", "B"])
money = st.sampled_from([100, 101, 200, 250, 299, 600, 1000, 7, 0])
buys = st.tuples(st.just("buy"), symbols, st.integers(1, 7), money).map(list)
sales = st.tuples(st.just("sell"), symbols, st.sampled_from([1, 1, 2, 2, 3, 4, 6]), money).map(list)
splits = st.tuples(st.just("split"), symbols, st.sampled_from([2, 3, 5, 1])).map(list)

# These costs divide exactly, but a float's 7/10 of them falls just short.
tenths = st.sampled_from([90, 350, 700]).map(
    lambda cost: [["buy", "A", 10, cost], ["sell", "A", 7, 600]]
)

inputs = st.builds(
    lambda opening, later: (opening + later,),
    st.sampled_from([st.lists(buys, max_size=2)] * 9 + [tenths]).flatmap(lambda opening: opening),
    st.lists(sales | splits | buys, min_size=1, max_size=6),
)
