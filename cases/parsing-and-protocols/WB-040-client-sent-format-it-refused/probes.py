from hypothesis import strategies as st

TYPES = ["text/html", "text/csv", "image/png", "image/gif"]
WEIGHTS = ["", "", ";q=0", ";q=0.0", ";q=0.001", ";q=0.5", " ; q=0.50", ";Q=0.9", ";q=1"]
WEIGHTS += [";q=0.002", ";q=0.999"]
# Each of these begins like another type or family.
SIMILAR = ["text/csv-schema", "image/gif2", "textile/plain"]

ranges = st.dictionaries(
    st.sampled_from(["*/*", "text/*", "Image/*", *TYPES]),
    st.sampled_from(WEIGHTS),
    min_size=1,
    max_size=4,
)
headers = st.builds(
    lambda weights, comma: comma.join(pattern + weight for pattern, weight in weights.items()),
    ranges,
    st.sampled_from([", ", ",", " , "]),
)
offers = st.lists(
    st.sampled_from([*TYPES, "text/CSV", "font/woff", *SIMILAR]), max_size=4, unique_by=str.lower
)

# Both wildcards, in either order, over offers that are not all in lower case.
wildcards = st.builds(
    lambda broad, narrow, step: ", ".join([f"*/*{broad}", f"image/*{narrow}"][::step]),
    st.sampled_from(["", ";q=0", ";q=0.2", ";q=0.8"]),
    st.sampled_from(["", ";q=0", ";q=0.2", ";q=0.8"]),
    st.sampled_from([1, -1]),
)
pairs = st.sampled_from(
    [
        [image, "text/html"][::step]
        for image in ("image/png", "Image/PNG", "imagery/map")
        for step in (1, -1)
    ]
)

inputs = st.tuples(headers, offers) | st.tuples(wildcards, pairs)
