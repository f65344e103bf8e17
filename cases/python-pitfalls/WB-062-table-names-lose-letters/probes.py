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


def check_range(keys, folder, extension):
    assert len(keys) <= 3000
    for text in [*keys, folder, extension]:
        assert len(text) <= 3000 and text.isascii() and text.isprintable()
    assert folder.endswith("/"), "the folder must end in /"
    assert extension.startswith(".") and "/" not in extension, "that is not an extension"


def draw_part(d):
    odd = "".join(chr(d.randrange(32, 127)) for _ in range(d.pick(1, 2, 4)))
    dated = d.pick("2024-02-29", "dt=2024", "%2F", "a\\b", "[a]", "(1)", "*", "__", ".", "..", " ")
    return d.pick(odd, dated, d.digits(20), d.names(1)[0], "")


def draw_wide(d):
    folder = d.pick("in", "s3://raw", "./in", "/in", draw_part(d), draw_part(d)) + "/"
    extension = "." + d.pick("csv", "tar.gz", "001", "CSV", draw_part(d).replace("/", ""))
    keys = []
    for _ in range(d.randint(1, 4)):
        parts = [d.pick(draw_part(d), draw_part(d), "/", folder, extension) for _ in range(3)]
        start = d.pick(*[folder] * 6, folder[:-1], folder.swapcase(), "/" + folder, "x/")
        end = d.pick(*[extension] * 6, extension[1:], extension + "/", extension + " ", ".x")
        keys.append(start + "".join(parts[: d.pick(0, 1, 2, 3, 3)]) + end)
    if d.chance(0.5):
        keys.append(folder + d.pick("a/", "ab") * d.size("name", 1400) + "z" + extension)
    return keys, folder, extension


def draw_shaped(d):
    for name in ("", "a"):  # just past 256 characters, with nothing between the two ends or one
        yield ["f" * 255 + f"/{name}.csv"], "f" * 255 + "/", ".csv"
    for count in (20, 70, 300, 2999):
        yield [f"in/{n:04}.csv" for n in range(count)] + ["in/0000.csv"], "in/", ".csv"
    yield ["in/a.csv"] * 3000, "in/", ".csv"
    yield ["old/a.csv"] * 2999 + ["in/a.csv"], "in/", ".csv"
    for name in ("/" * 2993, "a/" * 1496 + "z", "in/" * 997, ".csv" * 748, "s" * 2993):
        yield [f"in/{name}.csv"], "in/", ".csv"
    for length in (20, 70, 300, 2990):
        folder, extension = "f" * length + "/", "." + "e" * length
        near = folder[:-2] + "g/a.csv"
        yield [folder + ".csv", folder + "f.csv", near], folder, ".csv"
        near = "in/a" + extension[:-1] + "g"
        yield ["in/" + extension, "in/e" + extension, near], "in/", extension
    for mark in " ~":  # the lowest and the highest character, straight after the folder
        names = [mark, mark * 2, mark * 9 + "a", mark * 2993]
        yield [f"in/{name}.csv" for name in names] + ["in0a.csv", "in.a.csv"], "in/", ".csv"
        yield [f"{mark}/{mark * n}.{mark}" for n in range(4)], mark + "/", "." + mark
    yield ["/" * 2999 + ".", "/" * 2998 + "."], "/" * 2998, "."
    yield ["/" + "." * 2999, "/" + "." * 2998], "/", "." * 2998
