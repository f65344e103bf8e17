from hypothesis import strategies as st

FIELDS = ["qty", "cost"]
LIMITS = {"min": [0, 1, 2, 4, -1], "max": [0, 2, 3, 5, -1], "step": [1, 2, 3, 4, 5]}
rules = st.sampled_from(
    [[field, kind, limit] for field in FIELDS for kind in LIMITS for limit in LIMITS[kind]]
)
values = st.sampled_from([0, 1, 2, 3, 4, 5, 6, -1, -2, None])
rows = st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS, values))

inputs = st.tuples(st.lists(rules, max_size=4), st.lists(rows, max_size=3))
