from hypothesis import strategies as st

numbers = st.sampled_from([*range(15), 20, 99, 100, 101, 500, "00", "007"])
headers = st.one_of(
    st.builds("bytes={}-{}".format, numbers, numbers),
    st.builds("bytes={}-".format, numbers),
    st.builds("bytes=-{}".format, numbers),
)
sizes = st.sampled_from([*range(1, 15), 20, 99, 100, 101, 500])

inputs = st.tuples(headers, sizes)
