from hypothesis import strategies as st

FOLDERS = ["in/", "raw/", "raw/in/", "c++/"]
EXTENSIONS = [".csv", ".json", ".csv.gz"]
NAMES = ["day", "users", "items", "area", "Tax", "fee.2", "old.csv", "a.jsonl", "_tmp_", "s", ""]
NAMES += ["q1 top-10", "draft "]
paths = st.sampled_from(
    [sub + name for sub in ["", "eu/", "in/", "login/", "raw/", "eu//"] for name in NAMES]
)


@st.composite
def buckets(draw):
    folder = draw(st.sampled_from(FOLDERS))
    extension = draw(st.sampled_from(EXTENSIONS))
    starts = st.sampled_from([folder] * 6 + [*FOLDERS, "", "IN/"])
    ends = st.sampled_from([extension] * 6 + [*EXTENSIONS, "", ".CSV", "_" + extension[1:]])
    keys = st.lists(st.tuples(starts, paths, ends).map("".join), max_size=4)
    return draw(keys), folder, extension


inputs = buckets()
