from hypothesis import strategies as st

NUMBERS = ["0", "2", "9", "10", "1700000000"]

cores = st.sampled_from(
    ["1.0.0"] * 16 + ["1.0.2", "1.0.10", "1.9.0", "1.10.0", "1.2024.0", "2.0.0", "10.0.0"]
)
identifiers = st.sampled_from(
    [*NUMBERS, "rc", "RC", "rc9", "rc10", "rc-1", "beta", "1a2f", "9c", "-1"]
)
prereleases = st.builds(
    lambda stage, rest: "-" + ".".join([*stage, *rest]),
    st.sampled_from([[], [], ["rc"]]),
    st.lists(identifiers, min_size=1, max_size=2),
)
versions = st.builds(
    "{}{}{}".format,
    cores,
    prereleases | st.sampled_from(["", "-rc", "-rc.9", "-rc.10", "-999999999", "-1700000000"]),
    st.sampled_from(["", "", "", "+5", "+linux-2", "+build.7"]),
)

# Pre-releases of different lengths that first differ some way in.
tails = st.sampled_from(["2", "9", "10", "fix", "2.1", "9.fix", "10.0"])
siblings = st.builds(
    lambda stem, ends: [f"1.0.0-{stem}.{end}" for end in ends],
    st.sampled_from(["rc", "rc.1"]),
    st.lists(tails, min_size=2, max_size=2),
)

inputs = st.tuples(st.lists(versions, max_size=5) | siblings)
