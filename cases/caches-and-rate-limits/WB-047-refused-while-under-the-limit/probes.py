from hypothesis import strategies as st

user_rule = st.tuples(st.integers(1, 2), st.integers(1, 7)).map(list)
site_rule = st.tuples(st.integers(1, 3), st.integers(1, 7)).map(list)
request = st.tuples(st.integers(0, 10), st.sampled_from("abc")).map(list)
requests = st.lists(request, max_size=10).map(lambda made: sorted(made, key=lambda r: r[0]))

inputs = st.tuples(user_rule, site_rule, requests)
