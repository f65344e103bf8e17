from hypothesis import strategies as st

cores = st.sampled_from(["1.0.0"] * 8 + ["1.0.1", "1.9.0", "1.10.0", "2.0.0"])
identifiers = st.sampled_from(
    ["0", "2", "9", "10", "rc", "RC", "rc9", "rc10", "rc-1", "beta", "1a2f", "9c", "-1"]
)
prereleases = st.builds(
    lambda stage, rest: "-" + ".".join([*stage, *rest]),
    st.sampled_from([[], [], ["rc"]]),
    st.lists(identifiers, min_size=1, max_size=2),
)
versions = st.builds(
    "{}{}{}".format,
    cores,
    prereleases | st.sampled_from(["", "-rc", "-rc.9", "-rc.10"]),
    st.sampled_from(["", "", "", "+5", "+linux-2"]),
)

inputs = st.tuples(st.lists(versions, max_size=5))
