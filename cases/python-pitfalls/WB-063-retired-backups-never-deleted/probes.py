from hypothesis import strategies as st

DATABASES = ["web", "crm", "hr"]
backups = st.sampled_from([(name, day) for name in DATABASES for day in (0, 1, 2, 9, 10)])
rules = st.sampled_from([(name, keep) for name in DATABASES for keep in range(6)])

inputs = st.tuples(
    st.lists(backups, max_size=9).map(lambda pairs: [list(pair) for pair in dict.fromkeys(pairs)]),
    st.lists(rules, max_size=4).map(dict),
)
